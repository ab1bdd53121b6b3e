<!-- A task on a page of its own, which short lists and the menu-bar icon link to. -->
<script lang="ts">
  import { api } from '../lib/api';
  import { resource } from '../lib/resource.svelte';
  import type { TaskDetail } from '../lib/types';
  import Missing from '../ui/Missing.svelte';
  import Skeleton from '../ui/Skeleton.svelte';
  import Title from '../ui/Title.svelte';
  import StatusBadge from './StatusBadge.svelte';
  import Stopped from './Stopped.svelte';
  import TaskBody from './TaskBody.svelte';
  import TaskFacts from './TaskFacts.svelte';
  import { taskPath } from './tasks';
  import { t } from './tasks.messages';

  let { id }: { id: string } = $props();
  const loading = resource(() => api.get<TaskDetail>(taskPath(id)));
  // What was loaded before may since have been forgotten.
  const task = $derived(loading.error ? undefined : loading.value);
</script>

<Title text={task?.title ?? t('task')} wraps />
{#if loading.missing}
  <Missing />
{:else}
  <div class="panel padded stack tight">
    {#if task}
      <TaskFacts {task}><StatusBadge status={task.status} /></TaskFacts>
      <Stopped {task} actions={false} />
      <TaskBody {task} />
    {:else if loading.error}
      <p class="error sentence" role="alert">{loading.error}</p>
    {:else}
      <Skeleton rows={4} />
    {/if}
  </div>
{/if}
