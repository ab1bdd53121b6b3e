<script lang="ts">
  import { api } from '../lib/api';
  import { t as common } from '../lib/common.messages';
  import { resource } from '../lib/resource.svelte';
  import type { Injection } from '../lib/types';
  import { projectPath } from '../project/actions';
  import Ago from '../ui/Ago.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import ToolName from '../ui/ToolName.svelte';
  import { t } from './agents.messages';

  const KINDS = ['brief', 'update', 'handoff', 'recall', 'warning', 'note', 'message', 'summary'] as const;

  let { id }: { id: string } = $props();
  const sessions = resource(async () => {
    const { injections } = await api.get<{ injections: Injection[] }>(projectPath(id, '/injections'), { limit: 500 });
    const firsts = injections.filter(
      (one, at) => injections.findIndex(({ session }) => session === one.session) === at,
    );
    return firsts.map((last) => ({
      last,
      told: injections.filter(({ session }) => session === last.session).reverse(),
    }));
  });
  const cost = (told: Injection[]): string => common('tokens', { n: told.reduce((sum, one) => sum + one.tokens, 0) });
</script>

<Loaded from={sessions}>
  {#snippet children(all)}
    {#each all as { last, told } (last.session)}
      <details class="padded">
        <summary>
          <span class="row">
            <ToolName id={last.tool} /><span class="grow"></span>
            <span class="badge">{cost(told)}</span><Ago time={last.ts} />
          </span>
        </summary>
        <ol class="stack tight">
          {#each told as one, index (index)}
            {const kind = $derived(KINDS.find((known) => known === one.kind))}
            <li class="well">
              <p class="row small"><b class="grow">{kind ? t(kind) : one.kind}</b>{cost([one])}<Ago time={one.ts} /></p>
              {#if one.text}<pre>{one.text}</pre>{:else}<p class="muted">{t('erased')}</p>{/if}
            </li>
          {/each}
        </ol>
      </details>
    {:else}
      <p class="padded muted">{t('toldNothing')}</p>
    {/each}
  {/snippet}
</Loaded>

<style>
  summary > span {
    display: inline-flex;
    width: calc(100% - 20px);
  }
  ol {
    margin-top: var(--s2);
  }
  b {
    font-weight: 600;
  }
</style>
