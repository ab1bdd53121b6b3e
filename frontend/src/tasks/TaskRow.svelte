<!-- A task in a short list. It links to the task's page. -->
<script lang="ts">
  import { excerpt } from '../lib/format';
  import { href } from '../lib/router.svelte';
  import type { Task } from '../lib/types';
  import Ago from '../ui/Ago.svelte';
  import Prose from '../ui/Prose.svelte';
  import Left from './Left.svelte';
  import StatusBadge from './StatusBadge.svelte';
  import Stopped from './Stopped.svelte';
  import TaskFacts from './TaskFacts.svelte';

  interface Props {
    task: Task;
    /** Says what the task was for, in place of what is left and how to carry it on. */
    goal?: boolean;
  }
  let { task, goal = false }: Props = $props();
</script>

<li class="stack">
  <div class="head row">
    <a class="grow clamp" href={href(['task', task.id])}><Prose text={task.title} /></a>
    <span class="row"><Ago time={task.activeAt} /><StatusBadge status={task.status} /></span>
  </div>
  {#if !goal}
    <Left {task} />
  {:else if task.goal !== task.title}
    <p class="goal muted clamp"><Prose text={excerpt(task.goal)} /></p>
  {/if}
  <TaskFacts {task} />
  {#if !goal}<Stopped {task} />{/if}
</li>

<style>
  li {
    gap: 2px;
    padding: 10px var(--s4) var(--s2);
  }
  .goal {
    --lines: 3;
  }
  .head {
    align-items: start;
  }
  a {
    min-height: 24px;
    font-size: var(--text-lg);
    font-weight: 560;
  }
  a:hover {
    color: var(--accent-text);
  }
  @media (max-width: 600px) {
    li {
      padding-inline: var(--s3);
    }
    a {
      --lines: 4;
    }
  }
</style>
