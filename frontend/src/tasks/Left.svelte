<!-- What is left of a task, in brief. -->
<script lang="ts">
  import { excerpt } from '../lib/format';
  import type { Task } from '../lib/types';
  import Prose from '../ui/Prose.svelte';
  import { t } from './tasks.messages';

  let { task }: { task: Task } = $props();
</script>

{#if task.left.length && task.status !== 'landed'}
  <p class="muted clamp"><b>{t('left')}</b> <Prose text={excerpt(task.left.join(' · '))} /></p>
{/if}

<style>
  b {
    color: var(--text);
    font-weight: 520;
  }
</style>
