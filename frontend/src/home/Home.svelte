<script lang="ts">
  import { t } from '../feed/feed.messages';
  import { app } from '../lib/app.svelte';
  import { parts } from '../lib/features';
  import { href } from '../lib/router.svelte';
  import Now from '../tasks/Now.svelte';
  import TaskFeed from '../tasks/TaskFeed.svelte';
  import { t as tasks } from '../tasks/tasks.messages';
  import Lazy from '../ui/Lazy.svelte';

  const welcome = () => import('./Welcome.svelte');
  const emptyHome = () => import('./EmptyHome.svelte');
  const overview = $derived(app.overview);
</script>

<svelte:head><title>MemBridge</title></svelte:head>

{#if overview && app.writable && !overview.settings.onboarded}
  <Lazy load={welcome} props={{ status: overview.status }} />
{/if}
{#each parts('homeSections') as { load } (load)}<Lazy later {load} props={{}} />{/each}

<TaskFeed endless>
  {#snippet title()}
    <div class="row">
      <h1>{t('activity')}</h1>
      {#if overview?.status.sessions}<a class="btn" href={href(['unfinished'])}>{tasks('allUnfinished')}</a>{/if}
    </div>
  {/snippet}
  {#snippet lead()}<Now />{/snippet}
  {#snippet empty()}<Lazy load={emptyHome} props={{}} />{/snippet}
</TaskFeed>
