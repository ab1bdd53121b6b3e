<script lang="ts">
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { resource } from '../lib/resource.svelte';
  import type { AuditEvent } from '../lib/types';
  import Ago from '../ui/Ago.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Modal from '../ui/Modal.svelte';
  import { t } from './notes.messages';

  let { onclose }: { onclose: () => void } = $props();
  const audit = resource(() => api.get<{ events: AuditEvent[] }>('/audit'));
</script>

<Modal title={t('audit')} wide {onclose}>
  <Loaded from={audit}>
    {#snippet children({ events })}
      <ol class="stack tight">
        {#each events as { ts, action, actor, text }, index (index)}
          <li class="row">
            <code>{action}</code>
            <bdi class={['grow truncate', { muted: !text }]} title={text}>{text ?? t('goneNote')}</bdi>
            <bdi class="muted">{actor === 'user' ? common('you') : app.toolName(actor)}</bdi>
            <Ago time={ts} />
          </li>
        {:else}
          <li class="muted">{t('noAudit')}</li>
        {/each}
      </ol>
    {/snippet}
  </Loaded>
</Modal>

<style>
  code,
  code ~ :not(.grow) {
    flex: none;
  }
</style>
