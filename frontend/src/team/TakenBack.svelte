<!-- What a team would lose, were it taken back by the action at a path. -->
<script lang="ts">
  import { erasurePoints, preview } from '../lib/erase';

  let { path }: { path: string } = $props();
</script>

{#await preview(path) then erasure}
  {#if erasure}
    <ul aria-live="polite">
      {#each erasurePoints(erasure, 'teamLoses') as point, index (index)}<li>{point}</li>{/each}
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
