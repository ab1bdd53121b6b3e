<!-- The turns of one session, with what can be done to it. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Trash from '@lucide/svelte/icons/trash';
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { parts } from '../lib/features';
  import type { Session } from '../lib/types';
  import Choices from '../ui/Choices.svelte';
  import Lazy from '../ui/Lazy.svelte';
  import Checkpoints from './Checkpoints.svelte';
  import { t } from './feed.messages';
  import { forgetShown } from './forget';
  import TurnView from './TurnView.svelte';

  interface Props {
    session: Session;
    /** Set inside a task, which shows the title and has its own way to dismiss. */
    inTask?: boolean;
    /** The entry that a search found, and the words that matched. */
    found?: string | null;
    words?: string[];
    onforgotten?: () => void;
  }
  let { session, inTask = false, found, words, onforgotten }: Props = $props();

  const RECENT_TURNS = 20;
  const takeBack = () => import('../team/TakeBack.svelte');
  const { title, turns, checkpoints, tokens } = $derived(session);
  const path = $derived('/sessions/' + encodeURIComponent(session.session));
  let view = $derived(found ? 'conversation' : 'history');
  let everyTurn = $derived(Boolean(found));
  const last = $derived(turns.at(-1));
  const hidden = $derived(everyTurn ? 0 : Math.max(0, turns.length - RECENT_TURNS));
  const used = $derived(tokens.input + tokens.output);

  async function forget(): Promise<void> {
    if (await forgetShown(session)) onforgotten?.();
  }
</script>

<div class="stack">
  {#if title && !inTask}<p class="title" dir="auto">{title}</p>{/if}
  <div class="row wrap">
    <Choices
      label={t('view')}
      value={view}
      onchange={(value) => (view = value)}
      options={[
        { value: 'history', label: t('history') },
        { value: 'conversation', label: t('conversation') },
      ]}
    />
    <span class="used muted small">{used ? common('tokens', { n: used }) : ''}</span>
    {#if app.writable && last && !last.remote}
      {#if !inTask && last.state !== 'done' && last.state !== 'working' && !last.dismissed}
        <button class="btn quiet" onclick={() => app.act(() => api.post(path + '/dismiss'), t('dismissed'))}>
          <Check size={13} />{t('dismiss')}
        </button>
      {/if}
      {#each parts('sessionActions') as { load } (load)}<Lazy {load} props={{ entry: last }} />{/each}
      <button class="btn quiet" onclick={forget}><Trash size={13} />{t('forget')}</button>
    {:else if last?.remote}
      <Lazy load={takeBack} props={{ entry: last, ondone: onforgotten }} />
    {/if}
  </div>
  {#if checkpoints.length}<Checkpoints {checkpoints} />{/if}
  {#if hidden}<button class="btn" onclick={() => (everyTurn = true)}>{t('earlier', { n: hidden })}</button>{/if}
  <ol>
    {#each turns.slice(hidden) as turn (turn.id)}
      <TurnView {turn} conversation={view === 'conversation'} found={turn.id === found} {words} />
    {/each}
  </ol>
</div>

<style>
  .title {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .used {
    flex: 1;
    white-space: nowrap;
  }
</style>
