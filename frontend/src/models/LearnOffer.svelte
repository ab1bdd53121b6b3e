<script lang="ts">
  import { app } from '../lib/app.svelte';
  import { resource } from '../lib/resource.svelte';
  import { Task } from '../lib/task.svelte';
  import { t } from './learn.messages';
  import LearnTerms from './LearnTerms.svelte';
  import { answerLearning, learningStatus } from './models';

  const importing = $derived(Boolean(app.overview?.status.import));
  // The estimate is of the whole history, so it waits for the import.
  const offer = resource(async () => (importing ? undefined : await learningStatus()));
  const task = new Task();
</script>

{#if offer.value?.on}
  <p class="padded" role="status">{t('isOn', { name: offer.value.name })}</p>
{:else if offer.value?.provider && !offer.value.answered}
  {const learning = $derived(offer.value)}
  <div class="padded stack tight" role="group" aria-labelledby="learn-offer">
    <h3 id="learn-offer">{t('question', { name: learning.name })}</h3>
    <LearnTerms {learning} />
    <div class="row wrap">
      <button class="btn" disabled={task.busy} onclick={() => task.run(() => answerLearning(learning, true))}>
        {t('agree')}
      </button>
      <button class="btn" disabled={task.busy} onclick={() => task.run(() => answerLearning(learning, false))}>
        {t('decline')}
      </button>
    </div>
    {#if task.error}<p class="error" role="alert">{task.error}</p>{/if}
  </div>
{/if}
