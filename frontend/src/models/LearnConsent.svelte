<script lang="ts">
  import { resource } from '../lib/resource.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { t } from './learn.messages';
  import LearnTerms from './LearnTerms.svelte';
  import { answerLearning, learningStatus } from './models';

  let { onclose }: { onclose: () => void } = $props();
  const offer = resource(learningStatus);
  const submit = async () => offer.value && answerLearning(offer.value, true);
</script>

<FormDialog title={t('learn')} action={t('agree')} ready={Boolean(offer.value?.provider)} {submit} {onclose}>
  <Loaded from={offer}>{#snippet children(learning)}<LearnTerms {learning} />{/snippet}</Loaded>
</FormDialog>
