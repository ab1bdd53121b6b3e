<!-- Why a task stopped, and the way to carry it on. -->
<script lang="ts">
  import { t as feed } from '../feed/feed.messages';
  import type { Task } from '../lib/types';
  import TaskActions from './TaskActions.svelte';
  import { t } from './tasks.messages';

  let { task, actions = true }: { task: Task; actions?: boolean } = $props();
  const { state, limitResets } = $derived(task.latest);
</script>

{#if task.status === 'stopped'}
  <div class="row wrap small">
    {#if state !== 'done' && state !== 'working'}
      <span>{t(state)}{limitResets ? ` · ${feed('resets', { time: limitResets })}` : ''}</span>
    {/if}
    {#if actions}<TaskActions {task} />{/if}
  </div>
{/if}

<style>
  div {
    min-height: 24px;
  }
  span {
    color: var(--warn);
  }
</style>
