<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import type { Task } from '../lib/types';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import { taskPath } from './tasks';
  import { t } from './tasks.messages';

  let { task, onclose }: { task: Task; onclose: () => void } = $props();
  let title = $state(untrack(() => task.title));

  async function submit(): Promise<void> {
    await api.post(taskPath(task.id, '/rename'), { title: title.trim() });
    await app.refresh();
  }
</script>

<FormDialog title={t('renameTitle')} action={common('save')} {submit} {onclose}>
  <TextField label={t('title')} help={t('titleHelp')} maxlength={80} bind:value={title} />
</FormDialog>
