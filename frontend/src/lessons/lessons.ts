import { api } from '../lib/api';
import type { Note, NoteStatus } from '../lib/types';

/** Lessons, and notes from agents' own memory. With no project, every project's. */
export async function listLearned(status: NoteStatus, project?: string): Promise<Note[]> {
  return (await api.get<{ notes: Note[] }>('/notes', { project, status, learned: 1, limit: 10_000 })).notes;
}

const seenKey = (project: string): string => `membridge.lessons.${project}`;

/** The lessons that a project's page has shown in this browser. */
export function seenIn(project: string): string[] {
  return localStorage.getItem(seenKey(project))?.split(' ') ?? [];
}

export function markSeen(project: string, notes: Note[]): void {
  localStorage.setItem(seenKey(project), notes.map(({ id }) => id).join(' '));
}
