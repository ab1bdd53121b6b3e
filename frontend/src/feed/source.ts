import { getContext, setContext } from 'svelte';
import { api, type Query } from '../lib/api';
import { app } from '../lib/app.svelte';
import { openDialog } from '../lib/dialogs.svelte';
import { locale } from '../lib/i18n.svelte';
import type { DayCount, Entry, Overview, Session, TaskDays, TaskDetail } from '../lib/types';

export interface Choices {
  facets: Overview['facets'];
  projects: { id: string; name: string }[];
}

/** Where feeds get their cards. It is the local API unless a parent component provides another. */
export interface FeedSource {
  days(query: Query & { limit: number; after?: string }): Promise<TaskDays>;
  /** A stand-up note for the newest cards, or with no limit for all. */
  standUp(query: Query, limit?: number): Promise<string>;
  task(id: string): Promise<TaskDetail>;
  /** What a feed can be narrowed to, or nothing while it is empty. */
  choices(): Choices | undefined;
  session(id: string): Promise<Session>;
  activity(project: string, days: number): Promise<DayCount[]>;
  /** Shows the work behind one of an entry's files. */
  explain?(entry: Entry, file: string): void;
}

const zone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

const local: FeedSource = {
  days: (query) => api.get('/days', { ...query, zone: zone() }),
  standUp: async (query, limit) =>
    (await api.get<{ text: string }>('/standup', { ...query, limit, zone: zone(), language: locale.language })).text,
  task: (id) => api.get('/tasks/' + encodeURIComponent(id)),
  choices: () => {
    const { overview } = app;
    if (!overview?.status.sessions) return undefined;
    return { facets: overview.facets, projects: overview.projects.filter(({ entries }) => entries > 0) };
  },
  session: (id) => api.get('/sessions/' + encodeURIComponent(id)),
  activity: async (project, days) => {
    const query = { days, tz: zone() };
    return (await api.get<{ days: DayCount[] }>(`/projects/${encodeURIComponent(project)}/activity`, query)).days;
  },
  explain: (entry, file) => openDialog(() => import('./Why.svelte'), { entry, file }),
};

export function provideSource(source: FeedSource): void {
  setContext(local, source);
}

export function useSource(): FeedSource {
  return getContext<FeedSource | undefined>(local) ?? local;
}
