<!-- Stands for what an address names and is not there, with the way back. -->
<script lang="ts">
  import SearchX from '@lucide/svelte/icons/search-x';
  import { t } from '../lib/common.messages';
  import { href } from '../lib/router.svelte';
  import Empty from './Empty.svelte';

  let { text = t('gone') }: { text?: string } = $props();
</script>

<div class="panel">
  <Empty icon={SearchX} title={t('notFound')} {text}><a class="btn" href={href([])}>{t('goBack')}</a></Empty>
</div>
