<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { clock } from '../lib/clock.svelte';
  import { openDialog } from '../lib/dialogs.svelte';
  import { resource } from '../lib/resource.svelte';
  import type { ModelStatus } from '../lib/types';
  import Field from '../settings/Field.svelte';
  import Group from '../settings/Group.svelte';
  import ValueField from '../settings/ValueField.svelte';
  import Banner from '../ui/Banner.svelte';
  import Choices from '../ui/Choices.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import KeyField from './KeyField.svelte';
  import LearnFields from './LearnFields.svelte';
  import { t } from './models.messages';
  import { modelStatus, money, priceOf } from './models';

  // Indexing and spending move on without a change to the store's revision.
  const loaded = resource(() => {
    void clock.now;
    return modelStatus();
  });
  const settings = $derived(app.overview?.settings.models);
  const providers = $derived([
    { value: 'claude-code', label: 'Claude Code' },
    { value: 'codex', label: 'Codex' },
    { value: 'anthropic', label: 'Anthropic' },
    { value: 'openai', label: t('compatible') },
  ]);
  const LOCAL = 'http://localhost:11434/v1';

  /** A model belongs to its provider, and is kept for a return to it. */
  function chooseProvider(provider: string): Promise<void> {
    if (settings) localStorage.setItem(`membridge.model.${settings.provider}`, settings.model);
    const model = localStorage.getItem(`membridge.model.${provider}`) ?? '';
    return app.save({ 'models.provider': provider, 'models.model': model });
  }

  function spent({ spentToday, unpriced }: ModelStatus): string {
    return [t('spent', { cost: money(spentToday) }), unpriced ? t('unpriced', { n: unpriced }) : ''].join(' ');
  }
</script>

<Loaded from={loaded}>
  {#snippet children(status)}
    {#if settings}
      {const ownServer = $derived(settings.provider === 'openai')}
      {#if status.failure}<Banner icon={TriangleAlert} text={status.failure} />{/if}
      <Group title={t('yourModel')} help={t('intro')}>
        <Field label={t('provider')}>
          <Choices
            label={t('provider')}
            value={settings.provider}
            options={providers}
            onchange={(provider) => app.act(() => chooseProvider(provider))}
          />
        </Field>
        {#if ownServer}
          <ValueField
            key="models.url"
            value={settings.url}
            label={t('address')}
            help={t('addressHelp')}
            placeholder={LOCAL}
          />
        {/if}
        {#if status.byAgent}
          <ValueField
            key="models.model"
            value={settings.model}
            label={t('model')}
            help={t(status.ready ? 'agentHelp' : 'agentMissing')}
            placeholder={t('agentDefault')}
          />
        {:else}
          {#if !ownServer || settings.url}<KeyField use="chat" {status} optional={ownServer} />{/if}
          <Field
            label={t('model')}
            help={status.model.id ? `${status.model.id} · ${priceOf(status.model)}` : t('noModel')}
          >
            <button
              class="btn"
              disabled={ownServer ? !settings.url : !status.hasKey}
              onclick={() => openDialog(() => import('./ChooseModel.svelte'), { status })}
            >
              {common('choose')}
            </button>
          </Field>
        {/if}
      </Group>
      <Group title={t('learning')} help={t('learningHelp')}>
        <LearnFields />
        {#if status.byAgent}
          <ValueField
            key="models.dailyCalls"
            value={settings.dailyCalls}
            label={t('dailyCalls')}
            help={t('callsToday', { n: status.callsToday })}
          />
        {:else}
          <ValueField key="models.dailyCap" value={settings.dailyCap} decimal label={t('cap')} help={spent(status)} />
        {/if}
      </Group>
      <Group title={t('semantic')} help={t('semanticHelp')}>
        <ValueField
          key="models.embeddings.url"
          value={settings.embeddings.url}
          label={t('embeddingsAddress')}
          placeholder={LOCAL}
        />
        <ValueField
          key="models.embeddings.model"
          value={settings.embeddings.model}
          label={t('embeddingsModel')}
          help={status.semantic
            ? t('indexed', { done: status.indexed, total: status.indexed + status.unindexed })
            : undefined}
          placeholder="nomic-embed-text"
        />
        {#if settings.embeddings.url}<KeyField use="embeddings" {status} optional />{/if}
      </Group>
    {/if}
  {/snippet}
</Loaded>
