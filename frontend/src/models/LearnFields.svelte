<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import { onDestroy } from 'svelte';
  import { app } from '../lib/app.svelte';
  import { openDialog } from '../lib/dialogs.svelte';
  import { toast } from '../lib/notices.svelte';
  import { resource } from '../lib/resource.svelte';
  import { Task } from '../lib/task.svelte';
  import type { Learning, LearnRun } from '../lib/types';
  import Field from '../settings/Field.svelte';
  import Toggle from '../settings/Toggle.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { ModelCall } from './call.svelte';
  import { t } from './learn.messages';
  import { answerLearning, learningStatus, readingCost, spent } from './models';

  const loaded = resource(learningStatus);
  const task = new Task();
  const call = new ModelCall();
  onDestroy(() => call.cancel());

  async function turn(learning: Learning, on: boolean): Promise<void> {
    if (on) openDialog(() => import('./LearnConsent.svelte'), {});
    else await answerLearning(learning, false);
  }

  async function readNow(): Promise<void> {
    const { asks, kept, waiting, cost, stopped } = await call.post<LearnRun>('/learn');
    if (asks) toast(t('read', { kept: kept.length, waiting: waiting.length, cost: spent(cost) }));
    await app.refresh();
    if (stopped) throw new Error(stopped);
  }
</script>

<Loaded from={loaded}>
  {#snippet children(learning)}
    {const { on, name, provider, estimate } = $derived(learning)}
    <Field label={t('learn')} help={t(on ? 'isOn' : provider ? 'isOff' : 'noReader', { name })}>
      <Toggle label={t('learn')} checked={on} disabled={!provider} save={(wanted) => turn(learning, wanted)} />
    </Field>
    {#if on}
      <Field label={t('unread')} help={readingCost(estimate)} error={task.error}>
        <button class="btn" disabled={!estimate.asks} aria-busy={task.busy} onclick={() => task.run(readNow)}>
          {#if task.busy}<LoaderCircle size={13} class="spin" />{/if}{t('readNow')}
        </button>
      </Field>
    {/if}
  {/snippet}
</Loaded>
