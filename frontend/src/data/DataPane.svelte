<script lang="ts">
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { openDialog } from '../lib/dialogs.svelte';
  import { backupName, erasurePoints, preview } from '../lib/erase';
  import { dayKey } from '../lib/format';
  import { locale } from '../lib/i18n.svelte';
  import { download } from '../lib/native';
  import { confirm, toast } from '../lib/notices.svelte';
  import { resource } from '../lib/resource.svelte';
  import { Task } from '../lib/task.svelte';
  import type { DataStatus } from '../lib/types';
  import Field from '../settings/Field.svelte';
  import Group from '../settings/Group.svelte';
  import Toggle from '../settings/Toggle.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { t } from './data.messages';

  const status = resource(() => api.get<DataStatus>('/data'));
  const backup = new Task();

  async function backUp({ encrypted }: DataStatus): Promise<void> {
    const name = `membridge-${dayKey(new Date())}.backup${encrypted ? '.age' : ''}`;
    if (await download('/data/backup', {}, name)) toast(t('backedUp'));
    await app.refresh();
  }

  const when = (time: string): string =>
    new Date(time).toLocaleString(locale.language, { dateStyle: 'medium', timeStyle: 'short' });

  async function restoreSnapshot(time: string): Promise<void> {
    const question = { title: t('snapshotTitle', { time: when(time) }), body: t('snapshotBody'), action: t('goBack') };
    const held = await preview('/data/restore');
    if (await confirm({ ...question, points: held && erasurePoints(held, 'replaces') }))
      await app.act(() => api.post('/data/restore', { snapshot: true }), t('wentBack'));
  }

  async function setEncryption(on: boolean, { secrets }: DataStatus): Promise<void> {
    if (on) openDialog(() => import('./Passphrase.svelte'), { secrets });
    else if (await confirm({ title: t('turnOffTitle'), body: t('turnOffBody'), action: t('turnOff') }))
      await api.put('/data/encryption', { on });
  }
</script>

<Group title={t('copies')}>
  <Loaded from={status}>
    {#snippet children(data)}
      <Field label={t('folder')} help={data.folder ? app.shortPath(data.folder) : t('folderHelp')}>
        {#if data.folder}
          <button class="btn" onclick={() => app.act(() => api.delete('/data/folder'), t('stopped'))}>
            {t('stop')}
          </button>
        {:else}
          <button class="btn" onclick={() => openDialog(() => import('./SharedFolder.svelte'), {})}>
            {t('setUpFolder')}
          </button>
        {/if}
      </Field>
      <Field label={t('backup')} help={t('backupHelp')} error={backup.error}>
        <div class="row">
          <button class="btn" disabled={backup.busy} onclick={() => backup.run(() => backUp(data))}>
            {t('backUp')}
          </button>
          <button class="btn" onclick={() => openDialog(() => import('./Restore.svelte'), {})}>
            {t('restoreFrom')}
          </button>
        </div>
      </Field>
      {#if data.backups?.length}
        <Field label={t('made')} help={t('madeHelp')} stacked>
          <ul class="small" aria-label={t('made')}>
            {#each data.backups as made (made.path)}<li>{backupName(made)}</li>{/each}
          </ul>
        </Field>
      {/if}
      {const time = $derived(data.snapshot)}
      <Field label={t('snapshot')} help={time ? t('snapshotHelp', { time: when(time) }) : t('noSnapshot')}>
        {#if time}<button class="btn" onclick={() => restoreSnapshot(time)}>{t('useSnapshot')}</button>{/if}
      </Field>
      <Field label={t('encryption')} help={t('encryptionHelp')}>
        <Toggle label={t('encryption')} checked={data.encrypted} save={(on) => setEncryption(on, data)} />
      </Field>
    {/snippet}
  </Loaded>
</Group>
<Group title={t('imports')}>
  <Field label={t('chats')} help={t('chatsHelp')}>
    <button class="btn" onclick={() => openDialog(() => import('./Chats.svelte'), {})}>{t('importChats')}</button>
  </Field>
</Group>
