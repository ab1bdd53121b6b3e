<script lang="ts">
  import { t } from '../lib/common.messages';
  import { notices } from '../lib/notices.svelte';
  import Check from './Check.svelte';
  import Modal from './Modal.svelte';

  const answer = (yes: boolean): void => notices.question?.answer(yes);
  let ticked = $state(false);
  const points = $derived((ticked && notices.question?.option?.points) || notices.question?.points);

  function tick(value: boolean | undefined): void {
    ticked = value === true;
    notices.question?.option?.onchange(ticked);
  }
</script>

<Modal title={notices.question?.title ?? ''} onclose={() => answer(false)}>
  {#if points}
    <ul aria-live="polite">
      {#each points as point, index (index)}<li>{point}</li>{/each}
    </ul>
  {/if}
  <p class="muted">{notices.question?.body}</p>
  {#if notices.question?.option}
    {const { label, help } = $derived(notices.question.option)}
    <Check bind:checked={() => ticked, tick} {help}>{label}</Check>
  {/if}
  {#snippet footer()}
    <button class="btn" onclick={() => answer(false)}>{t('cancel')}</button>
    <button class="btn destructive" onclick={() => answer(true)}>{notices.question?.action}</button>
  {/snippet}
</Modal>

<style>
  ul {
    padding-left: var(--s4);
    list-style: disc;
    overflow-wrap: anywhere;
  }
</style>
