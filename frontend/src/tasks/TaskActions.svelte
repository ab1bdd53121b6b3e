<!-- What other folders offer for a task that can be carried on. -->
<script lang="ts">
  import { app } from '../lib/app.svelte';
  import { parts } from '../lib/features';
  import type { Task } from '../lib/types';
  import Lazy from '../ui/Lazy.svelte';

  let { task }: { task: Task } = $props();
</script>

{#if app.writable}
  {#each parts('taskActions') as { load } (load)}<Lazy later {load} props={{ task }} />{/each}
{/if}
