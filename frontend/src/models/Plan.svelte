<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import SquareTerminal from '@lucide/svelte/icons/square-terminal';
  import Trash from '@lucide/svelte/icons/trash';
  import { launch } from '../agents/launch.svelte';
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import type { MenuItem } from '../lib/features';
  import { copy } from '../lib/native';
  import { confirm } from '../lib/notices.svelte';
  import type { Roadmap, RoadmapTask } from '../lib/types';
  import Ago from '../ui/Ago.svelte';
  import Check from '../ui/Check.svelte';
  import Menu from '../ui/Menu.svelte';
  import Prose from '../ui/Prose.svelte';
  import CostLine from './CostLine.svelte';
  import { t } from './models.messages';

  let { roadmap, path }: { roadmap: Roadmap; path: string } = $props();
  const taskPath = ({ id }: RoadmapTask): string => `${path}/tasks/${encodeURIComponent(id)}`;

  function actions(task: RoadmapTask): MenuItem[] {
    const tool = app.toolName(task.tier === 'cross-check' ? 'codex' : 'claude-code');
    const start = {
      label: t('startIn', { tool }),
      icon: SquareTerminal,
      run: () => launch(tool, () => api.post(taskPath(task) + '/start')),
    };
    return [
      { label: t('copyPrompt'), icon: Copy, run: () => app.act(() => copy(task.prompt), common('copied')) },
      ...(app.writable ? [start] : []),
    ];
  }

  async function remove(): Promise<void> {
    if (await confirm({ title: t('delete'), body: t('deleteBody'), action: t('delete') }))
      await app.act(() => api.delete(path));
  }
</script>

<div class="padded stack">
  <div class="row">
    <div class="grow">
      <h3><bdi>{roadmap.title}</bdi></h3>
      <p class="muted clamp"><bdi>{roadmap.goal}</bdi></p>
    </div>
    {#if app.writable}
      <button class="btn quiet icon" aria-label={t('delete')} title={t('delete')} onclick={remove}>
        <Trash size={14} />
      </button>
    {/if}
  </div>
  {#each roadmap.phases as phase, index (index)}
    <div class="stack tight">
      <h4 class="muted small">{index + 1}. <bdi>{phase.title}</bdi></h4>
      <ul class="stack tight">
        {#each phase.tasks as task, at (at)}
          <li class="row wrap">
            <div class={['what', { muted: task.done }]}>
              <Check
                help={task.reason}
                disabled={!app.writable}
                bind:checked={() => task.done, (done) => void app.act(() => api.patch(taskPath(task), { done }))}
              >
                <Prose text={task.title} />
              </Check>
            </div>
            <span class="badge">{t('size', { size: task.size })}</span>
            <span class="badge accent">{t(task.tier)}</span>
            <Menu label={t('taskActions', { name: task.title })} quiet items={actions(task)} />
          </li>
        {/each}
      </ul>
    </div>
  {/each}
  <p class="row wrap">
    <span class="what muted small">{t('escalate')}</span><CostLine cost={roadmap.cost} /><Ago
      time={roadmap.createdAt}
    />
  </p>
</div>

<style>
  h3 {
    font-size: var(--text-lg);
  }
  .what {
    flex: 1 1 240px;
    min-width: 0;
  }
</style>
