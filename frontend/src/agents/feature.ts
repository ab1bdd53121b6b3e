import BookText from '@lucide/svelte/icons/book-text';
import Forward from '@lucide/svelte/icons/forward';
import ListChecks from '@lucide/svelte/icons/list-checks';
import PencilLine from '@lucide/svelte/icons/pencil-line';
import Plug from '@lucide/svelte/icons/plug';
import { openDialog } from '../lib/dialogs.svelte';
import type { Feature, MenuItem } from '../lib/features';
import type { Project } from '../lib/types';
import { t } from './entry.messages';

function menu(project: Project): MenuItem[] {
  if (!project.path || project.missing) return [];
  const edit = (name: 'handoff.md' | 'project-context.md') => () =>
    openDialog(() => import('./DocumentEditor.svelte'), { project, name });
  return [
    { label: t('logWork'), icon: PencilLine, run: () => openDialog(() => import('./LogWork.svelte'), { project }) },
    { label: t('handoff'), icon: Forward, run: edit('handoff.md') },
    { label: t('context'), icon: BookText, run: edit('project-context.md') },
  ];
}

export default {
  homeSections: [{ order: 1, load: () => import('./NotConnected.svelte') }],
  welcomeSteps: [{ order: 10, load: () => import('./Consent.svelte') }],
  taskActions: [{ order: 10, load: () => import('./ContinueIn.svelte') }],
  sessionActions: [{ order: 5, load: () => import('./SendButton.svelte') }],
  projectSections: [{ order: 110, load: () => import('./Told.svelte') }],
  projectMenu: [{ order: 10, items: menu }],
  settingsPanes: [
    { order: 32, id: 'agents', title: () => t('agents'), icon: Plug, load: () => import('./Agents.svelte') },
    {
      order: 42,
      id: 'summaries',
      title: () => t('summaries'),
      icon: ListChecks,
      load: () => import('./Summaries.svelte'),
    },
  ],
} satisfies Feature;
