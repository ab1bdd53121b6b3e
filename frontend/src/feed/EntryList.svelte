<!-- A plain list of asks and their outcomes, for previews and explanations. -->
<script lang="ts">
  import { excerpt } from '../lib/format';
  import type { Entry, SharedEntry } from '../lib/types';
  import Later from '../search/Later.svelte';
  import Ago from '../ui/Ago.svelte';
  import Prose from '../ui/Prose.svelte';
  import ToolName from '../ui/ToolName.svelte';

  let { entries }: { entries: (Entry | SharedEntry)[] } = $props();
</script>

<ol class="panel divided">
  {#each entries as entry, index (index)}
    <li class="padded">
      <p class="ask"><Prose text={excerpt(entry.ask, 2000)} /></p>
      {#if entry.did}<p class="muted"><Prose text={entry.did} /></p>{/if}
      {#if entry.files?.length}<p class="muted small"><code>{entry.files.join(', ')}</code></p>{/if}
      {#if 'later' in entry && entry.later}<Later later={entry.later} />{/if}
      <p class="row wrap muted small">
        {#if entry.tool}<ToolName id={entry.tool} />{/if}
        <bdi class="grow">{[entry.author, entry.branch].filter(Boolean).join(' · ')}</bdi>
        <Ago time={entry.ts} />
      </p>
    </li>
  {/each}
</ol>

<style>
  .ask {
    font-weight: 500;
  }
</style>
