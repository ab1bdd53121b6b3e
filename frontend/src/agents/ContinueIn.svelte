<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import SquareTerminal from '@lucide/svelte/icons/square-terminal';
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { copy } from '../lib/native';
  import type { Task } from '../lib/types';
  import Menu from '../ui/Menu.svelte';
  import { t } from './agents.messages';
  import { launch, launchers } from './launch.svelte';

  let { task }: { task: Task } = $props();
  const path = $derived('/sessions/' + encodeURIComponent(task.id));
  const tools = launchers();

  function copyHandoff(): void {
    const text = api.get<{ text: string }>(path + '/handoff').then((handoff) => handoff.text);
    void app.act(() => copy(text), t('handoffCopied'));
  }

  const items = $derived([
    ...(task.latest.project ? tools.value : []).map(({ id, name }) => ({
      label: name,
      icon: SquareTerminal,
      run: () => launch(name, () => api.post(path + '/continue', { tool: id })),
    })),
    { label: t('copyHandoff'), icon: Copy, run: copyHandoff },
  ]);
</script>

<Menu label={t('continueIn')} worded {items} />
