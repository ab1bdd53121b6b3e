<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';
  import { t } from '../lib/common.messages';
  import Empty from './Empty.svelte';

  let {
    message = t('unreachable'),
    retry,
    children,
  }: { message?: string; retry: () => void; children?: Snippet } = $props();
</script>

<Empty icon={TriangleAlert} title={t('loadFailed')} text={message}>
  <div class="row wrap"><button class="btn" onclick={retry}>{t('retry')}</button>{@render children?.()}</div>
</Empty>
