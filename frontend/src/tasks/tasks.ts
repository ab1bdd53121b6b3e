import type { Listing } from '../feed/cards';
import type { FeedSource } from '../feed/source';
import type { Query } from '../lib/api';
import { route } from '../lib/router.svelte';
import type { Task, TaskDay, TaskStatus } from '../lib/types';
import { bounds, parseDates } from './dates';
import { t } from './tasks.messages';

export const STATUSES: TaskStatus[] = ['working', 'stopped', 'open', 'landed', 'reverted', 'closed'];
export const UNFINISHED: TaskStatus[] = ['working', 'stopped', 'open'];

/** The statuses in the address, with commas between them. Anything else there is no filter. */
export const chosenStatuses = (): string => STATUSES.filter((id) => route.query.status?.split(',').includes(id)).join();

export const taskPath = (id: string, rest = ''): string => `/tasks/${encodeURIComponent(id)}${rest}`;

export const canContinue = ({ status }: Task): boolean => status === 'stopped' || status === 'open';

export const cardKey = ({ day, task }: TaskDay): string => `${day}/${task.id}`;

/** A card for each task on each local day. */
export const taskDays = (source: FeedSource): Listing<TaskDay> => ({
  async page(query) {
    const { days, next } = await source.days(query);
    return { cards: days, next };
  },
  key: cardKey,
  time: ({ activeAt }) => activeAt,
  day: ({ day }) => day,
  isIdle: ({ task }) => Boolean(task.idle),
  news: (n) => t('newTasks', { n }),
});

/** The filters in the address, as the API takes them. */
export function addressFilters(now: Date): Query {
  const { project, tool, person, date } = route.query;
  const dates = parseDates(date, now);
  return { project, tool, person, status: chosenStatuses(), ...(dates && bounds(dates)) };
}
