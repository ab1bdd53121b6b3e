<!-- What one search result says. It lies inside a button, so it is made of spans. -->
<script lang="ts">
  import { excerpt } from '../lib/format';
  import { holdsAny, matchedWords, provideMarks } from '../lib/marks';
  import type { SearchResult } from '../lib/types';
  import StatusBadge from '../tasks/StatusBadge.svelte';
  import Ago from '../ui/Ago.svelte';
  import Marked from '../ui/Marked.svelte';
  import Prose from '../ui/Prose.svelte';
  import ToolName from '../ui/ToolName.svelte';
  import Later from './Later.svelte';
  import { t } from './search.messages';

  let { result }: { result: SearchResult } = $props();
  /** About what two lines hold. */
  const SHOWN = 160;
  const { task, later } = $derived(result);
  const words = $derived(matchedWords(result.parts));
  provideMarks(() => words);

  const ask = $derived(excerpt(result.ask ?? '', SHOWN));
  const did = $derived(excerpt(result.did ?? '', SHOWN));
  const said = $derived([task?.title ?? '', ask, did].join(' '));
  const snippetAddsNothing = $derived(words.length > 0 && words.every((word) => holdsAny(said, [word])));

  function bare(text: string): string {
    return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  }
</script>

{#if task}
  <span class="row">
    <bdi class="title truncate"><Marked text={task.title} /></bdi>
    <StatusBadge status={task.status} />
  </span>
{/if}
{#if ask && bare(ask) !== bare(task?.title ?? '')}
  <span class="clamp"><span class="muted">{t('asked')}</span> <Prose text={ask} /></span>
{/if}
{#if did}<span class="clamp"><span class="muted">{t('outcome')}</span> <Prose text={did} /></span>{/if}
{#if !snippetAddsNothing}
  <span class={['clamp', { quoted: ask || did }]} dir="auto">
    {#each result.parts as part, at (at)}{#if part.match}<mark>{part.text}</mark>{:else}{part.text}{/if}{/each}
  </span>
{/if}
{#if later}<Later {later} />{/if}
<span class="facts row muted small">
  <bdi class="truncate">{result.projectName}</bdi>
  {#if result.kind === 'note'}
    <span class={['badge', result.stale ? 'warn' : 'accent']}>{t(result.stale ? 'staleNote' : 'note')}</span>
    {#if result.byAgent}<span class="badge">{t('byAgent')}</span>{/if}
  {:else if result.tool}
    <ToolName id={result.tool} />
  {/if}
  <span class="grow"></span><Ago time={result.ts} />
</span>

<style>
  .title {
    font-weight: 600;
  }
  .quoted {
    padding-inline-start: var(--s2);
    border-inline-start: 2px solid var(--line-strong);
    color: var(--muted);
  }
  .facts {
    gap: var(--s3);
  }
</style>
