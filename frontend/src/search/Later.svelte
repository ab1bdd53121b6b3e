<!-- What came after a turn, and may have undone it. It may lie inside a button, so it is made of spans. -->
<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { baseName, excerpt } from '../lib/format';
  import type { Later } from '../lib/types';
  import Prose from '../ui/Prose.svelte';
  import { t } from './search.messages';

  let { later }: { later: Later } = $props();
  const SHOWN = 120;
  const FILES_NAMED = 3;
  const { revertedBy, changed = [], undone, next } = $derived(later);
</script>

{#if revertedBy || changed.length}
  <span class="changed row small" title={changed.join('\n')}>
    <TriangleAlert size={12} />
    <span class="truncate">
      {#if revertedBy}
        {t('revertedIn', { commit: revertedBy.slice(0, 8) })}
      {:else}
        {t('changedSince')}
        <bdi>{changed.slice(0, FILES_NAMED).map(baseName).join(', ')}</bdi>
        {#if changed.length > FILES_NAMED}+{changed.length - FILES_NAMED}{/if}
      {/if}
    </span>
  </span>
{/if}
{#if undone}
  <span class="clamp">
    <span class="muted">{t('laterChange')}</span>
    <Prose text={[undone.ask, undone.did].flatMap((text) => (text ? excerpt(text, SHOWN) : [])).join(' → ')} />
  </span>
{/if}
{#if next}
  <span class="clamp"><span class="muted">{t('askedNext')}</span> <Prose text={excerpt(next.ask, SHOWN)} /></span>
{/if}

<style>
  .changed {
    gap: var(--s1);
    color: var(--warn);
  }
</style>
