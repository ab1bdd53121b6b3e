<script lang="ts">
  import TaskRows from './TaskRows.svelte';
  import { UNFINISHED } from './tasks';
  import { t } from './tasks.messages';

  let { project }: { project: string } = $props();
</script>

<TaskRows title={t('openTasks')} query={{ project, status: UNFINISHED.join() }} />
