<!-- What the action at a path would take: from a team, unless it opens otherwise. -->
<script lang="ts">
  import { erasurePoints, preview } from '../lib/erase';

  let { path, opening = 'teamLoses' }: { path: string; opening?: 'teamLoses' | 'replaces' } = $props();
</script>

{#await preview(path) then erasure}
  {#if erasure}
    <ul aria-live="polite">
      {#each erasurePoints(erasure, opening) as point, index (index)}<li>{point}</li>{/each}
    </ul>
  {/if}
{/await}

<style>
  ul {
    padding-left: var(--s4);
    list-style: disc;
    overflow-wrap: anywhere;
  }
</style>
