<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { LearnRun } from '../lib/types';
  import { t as notes } from '../notes/notes.messages';
  import NoteView from '../notes/NoteView.svelte';
  import Form from '../ui/Form.svelte';
  import Modal from '../ui/Modal.svelte';
  import { ModelCall } from './call.svelte';
  import CostLine from './CostLine.svelte';
  import { t } from './models.messages';

  let { session, model, onclose }: { session: string; model: string; onclose: () => void } = $props();
  const call = new ModelCall();
  onDestroy(() => call.cancel());
  let taken = $state.raw<LearnRun>();

  async function submit(): Promise<void> {
    taken = await call.post(`/sessions/${encodeURIComponent(session)}/extract`);
  }
</script>

<Modal title={t('extract')} {onclose}>
  {#if taken}
    <div class="stack" role="status">
      {#each [...taken.kept, ...taken.waiting] as note, index (index)}
        <NoteView {note} />
      {:else}
        <p>{t('nothingFound')}</p>
      {/each}
      {#each taken.refused as { why }, index (index)}<p class="muted">{notes('notKept', { reason: why })}</p>{/each}
      <CostLine cost={taken.cost} />
    </div>
  {:else}
    <Form action={t('extract')} {submit}><p class="muted">{t('extractHelp', { model })}</p></Form>
  {/if}
</Modal>
