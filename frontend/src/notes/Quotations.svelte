<!-- The words from which a lesson was learned. -->
<script lang="ts">
  import type { Evidence } from '../lib/types';
  import { t } from './notes.messages';

  let { evidence }: { evidence: Evidence[] } = $props();
  const FIRST = 2;
  let all = $state(false);
</script>

<div class="quotations muted small">
  {#each all ? evidence : evidence.slice(0, FIRST) as { quote, by }, index (index)}
    <p>
      {t(by === 'user' ? 'youSaid' : by === 'pasted' ? 'youPasted' : 'agentSaid')}
      <q dir="auto">{quote}</q>
    </p>
  {/each}
  {#if !all && evidence.length > FIRST}
    <button class="link" onclick={() => (all = true)}>{t('moreQuotations', { n: evidence.length - FIRST })}</button>
  {/if}
</div>

<style>
  .quotations {
    margin: var(--s1) 0 6px;
    padding-inline-start: var(--s2);
    border-inline-start: 2px solid var(--line-strong);
  }
</style>
