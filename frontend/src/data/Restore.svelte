<script lang="ts">
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { toast } from '../lib/notices.svelte';
  import TakenBack from '../team/TakenBack.svelte';
  import Check from '../ui/Check.svelte';
  import FilePicker from '../ui/FilePicker.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import { t } from './data.messages';

  let { onclose }: { onclose: () => void } = $props();
  let path = $state('');
  let passphrase = $state('');
  let bringBack = $state(false);

  async function submit(): Promise<void> {
    await api.post('/data/restore', { path, passphrase, bringBack });
    await app.refresh();
    toast(t('restored'));
  }
</script>

<FormDialog title={t('restoreTitle')} action={t('restore')} ready={path !== ''} danger {submit} {onclose}>
  <p class="muted">{t('restoreHelp')}</p>
  <TakenBack path="/data/restore" opening="replaces" />
  <FilePicker label={t('chooseBackup')} bind:path />
  {#if path}
    <TextField
      label={t('passphrase')}
      help={t('ifEncrypted')}
      type="password"
      autocomplete="off"
      bind:value={passphrase}
    />
    <Check bind:checked={bringBack} help={t('bringBackHelp')}>{t('bringBack')}</Check>
  {/if}
</FormDialog>
