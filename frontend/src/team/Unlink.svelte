<script lang="ts">
  import { api } from '../lib/api';
  import type { Project } from '../lib/types';
  import { projectPath } from '../project/actions';
  import Check from '../ui/Check.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { t as entry } from './entry.messages';
  import { t } from './manage.messages';
  import TakenBack from './TakenBack.svelte';
  import { teams } from './teams.svelte';

  let { project, onclose }: { project: Project; onclose: () => void } = $props();
  let forget = $state(false);
  const submit = () => teams.change(() => api.post(projectPath(project.id, '/unlink'), { forget }));
</script>

<FormDialog title={entry('unlink')} action={entry('unlink')} {submit} {onclose}>
  <p class="muted">{t('unlinkBody', { name: project.name })}</p>
  <Check bind:checked={forget} help={t('takeBackHelp')}>{t('takeBack')}</Check>
  {#if forget}<TakenBack path={projectPath(project.id, '/unlink')} />{/if}
</FormDialog>
