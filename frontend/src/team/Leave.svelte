<script lang="ts">
  import Check from '../ui/Check.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { t } from './manage.messages';
  import TakenBack from './TakenBack.svelte';
  import { teams } from './teams.svelte';

  let { onclose }: { onclose: () => void } = $props();
  let forget = $state(false);
</script>

<FormDialog
  title={t('leave')}
  action={t('leave')}
  danger
  submit={() => teams.change((client) => client.leave(forget))}
  {onclose}
>
  <p class="muted">{t('leaveBody')}</p>
  {#if teams.status?.secrets !== 'browser'}<Check bind:checked={forget} help={t('takeBackHelp')}>
      {t('takeBack')}
    </Check>{/if}
  {#if forget}<TakenBack path="/team/leave" />{/if}
</FormDialog>
