<!-- Every task that is not finished or dismissed, in every project and however old, once each. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import { api } from '../lib/api';
  import { t as common } from '../lib/common.messages';
  import { resource } from '../lib/resource.svelte';
  import { href } from '../lib/router.svelte';
  import type { Task, Tasks } from '../lib/types';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Title from '../ui/Title.svelte';
  import TaskRow from './TaskRow.svelte';
  import { UNFINISHED } from './tasks';
  import { t } from './tasks.messages';

  const unfinished = resource(async () => {
    const all: Task[] = [];
    let after: string | undefined;
    do {
      const page = await api.get<Tasks>('/tasks', { status: UNFINISHED.join(), limit: 200, after });
      all.push(...page.tasks);
      after = page.next ?? undefined;
    } while (after);
    return all.filter(({ idle, dismissed }) => !idle && !dismissed);
  });
</script>

<Title text={t('allUnfinished')} />
<Loaded from={unfinished}>
  {#snippet children(tasks)}
    {#each UNFINISHED as status (status)}
      {const group = $derived(tasks.filter((task) => task.status === status))}
      {#if group.length}
        <section class="stack tight" aria-label={t(status)}>
          <h2 class="muted">{t(status)}</h2>
          <ul class="panel divided">
            {#each group as task (task.id)}<TaskRow {task} />{/each}
          </ul>
        </section>
      {/if}
    {/each}
    {#if !tasks.length}
      <div class="panel">
        <Empty icon={CircleCheck} title={t('allFinished')} text={t('allFinishedHelp')}>
          <a class="btn" href={href([])}>{common('goBack')}</a>
        </Empty>
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  h2 {
    font-size: var(--text-sm);
    font-weight: 520;
  }
</style>
