import { api } from '../lib/api';
import { app } from '../lib/app.svelte';
import { erase, erasurePoints, preview } from '../lib/erase';
import { confirm } from '../lib/notices.svelte';
import type { Project } from '../lib/types';
import { t } from './project.messages';

export const projectPath = (id: string, rest = ''): string => `/projects/${encodeURIComponent(id)}${rest}`;

export function togglePause(project: Project): Promise<boolean> {
  return app.act(() => api.post(projectPath(project.id, project.paused ? '/resume' : '/pause')));
}

export function toggleBlock(project: Project): Promise<boolean> {
  const path = projectPath(project.id, '/block');
  return project.blockOff ? app.act(() => api.post(path)) : app.act(() => api.delete(path), t('blockRemoved'));
}

export async function deleteProject(project: Project): Promise<boolean> {
  const erasure = await preview(projectPath(project.id, '/delete'));
  if (!erasure) return false;
  const shared = app.overview?.team.sharedProjects.includes(project.id);
  let takeBack = false;
  const option = {
    label: t('deleteFromTeam'),
    help: t('deleteFromTeamHelp'),
    onchange: (ticked: boolean) => (takeBack = ticked),
  };
  const agreed = await confirm({
    title: t('deleteTitle', { name: project.name }),
    points: [
      ...erasurePoints(erasure),
      t('deleteFiles'),
      ...(project.paused ? [t('deleteStaysPaused')] : []),
      ...(shared ? [t('deleteTeammates')] : []),
    ],
    option: shared ? option : undefined,
    body: t('deleteKeeps'),
    action: t('delete'),
  });
  return agreed && erase(projectPath(project.id, takeBack ? '' : '?team=keep'), t('deleted'));
}

export function injectionModes(): { value: string; label: string; help: string }[] {
  return (['auto', 'pointer', 'files'] as const).map((mode) => ({
    value: mode,
    label: t(`mode_${mode}`),
    help: t(`help_${mode}`),
  }));
}
