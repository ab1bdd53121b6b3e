<!-- The team's tasks, or with an id one project's. -->
<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import { t as feed } from '../feed/feed.messages';
  import { t as common } from '../lib/common.messages';
  import ActivityChart from '../project/ActivityChart.svelte';
  import TaskFeed from '../tasks/TaskFeed.svelte';
  import TeamNotices from '../team/TeamNotices.svelte';
  import { teams } from '../team/teams.svelte';
  import Empty from '../ui/Empty.svelte';
  import Missing from '../ui/Missing.svelte';
  import Skeleton from '../ui/Skeleton.svelte';
  import { t } from './web.messages';
  import { workspace } from './workspace.svelte';

  let { id }: { id?: string } = $props();
  const project = $derived(teams.current?.projects.find((one) => one.id === id));
  const hasWork = $derived(workspace.stream.entries({ project: id }).length > 0);
  const partial = $derived(teams.current && Boolean(workspace.current?.backfill));
  let typed = $state('');
</script>

{#if id && !project && !hasWork && !teams.current?.loading}
  <h1>{common('notFound')}</h1>
  <Missing />
{:else}
  <TaskFeed project={id} words={typed.trim() || undefined} endless>
    {#snippet title()}
      <h1><bdi>{id ? (project?.name ?? common('notFound')) : feed('activity')}</bdi></h1>
    {/snippet}
    {#snippet lead()}
      <TeamNotices {project} />
      {#if project}<ActivityChart {project} />
        <h2 class="sr-only">{feed('activity')}</h2>{/if}
      {#if hasWork}<input
          class="input"
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          bind:value={typed}
        />{/if}
      {#if partial && typed}<p class="muted small">{t('searchedNewest')}</p>{/if}
    {/snippet}
    {#snippet empty()}
      {#if teams.current?.loading}
        <Skeleton rows={4} />
      {:else}
        <Empty icon={Inbox} title={t('empty')} text={t('emptyHelp')} />
      {/if}
    {/snippet}
  </TaskFeed>
{/if}
