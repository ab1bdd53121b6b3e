<script lang="ts">
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Unplug from '@lucide/svelte/icons/unplug';
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { href, route } from '../lib/router.svelte';
  import type { Problem } from '../lib/types';
  import Banner from '../ui/Banner.svelte';
  import { t } from './shell.messages';

  const status = $derived(app.overview?.status);
  const problems = $derived(status?.problems.filter((problem) => !hasOwnNotice(problem)) ?? []);
  const problem = $derived(problems.find(({ severity }) => severity === 'error') ?? problems[0]);

  function hasOwnNotice({ code, tool = '' }: Problem): boolean {
    if (code === 'no_brief') return status?.unconnected.includes(tool) ?? false;
    return code === 'not_connected' || code.startsWith('team_');
  }
</script>

{#if app.connection === 'offline'}
  <div class="pinned" role="alert"><Banner icon={Unplug} text={app.failure || t('offlineHelp')} /></div>
{:else if status?.paused}
  <Banner icon={CirclePause} text={t('pausedHelp')}>
    {#if app.writable}
      <button class="btn" onclick={() => app.act(() => api.put('/paused', { paused: false }))}>
        {common('resume')}
      </button>
    {/if}
  </Banner>
{:else if problem && route.path.length === 0}
  <Banner icon={TriangleAlert} text={problem.message}>
    <a class="btn" href={href(['settings', problem.code === 'redaction_held' ? 'privacy' : 'tools'])}>{t('review')}</a>
  </Banner>
{/if}

<style>
  .pinned {
    position: sticky;
    z-index: 5;
    top: calc(var(--header) + var(--s2));
  }
</style>
