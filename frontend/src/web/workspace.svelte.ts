import { loadAtLeast } from '../feed/cards';
import type { FeedSource } from '../feed/source';
import { messageOf } from '../lib/api';
import { app } from '../lib/app.svelte';
import { t as common } from '../lib/common.messages';
import type { SyncOff, TaskDay, TeamStatus } from '../lib/types';
import { taskDays as listing } from '../tasks/tasks';
import { insist, refused, saved, send } from './backend';
import { device } from './device';
import { Membership } from './membership';
import { Stream } from './stream';
import { groupTasks, taskDays, taskDetail } from './tasks';
import { standUpNote } from './update';

const POLL = 5000;
/** How many pages of history load by themselves. The rest comes with "Show older". */
const EAGER_PAGES = 20;

/** The signed-in user's teams, kept current by polling the one on screen. */
class Workspace {
  status = $state.raw<TeamStatus>();
  // Not reactive: #publish turns it into `status`.
  #teams: Membership[] = [];
  #user: string | undefined;
  #notice = '';
  #lost = new Map<string, SyncOff>();
  #queue: Promise<unknown> = Promise.resolve();
  #wake = (): void => {};

  get current(): Membership | undefined {
    return this.#teams.find(({ id }) => id === saved().current) ?? this.#teams[0];
  }

  get all(): Membership[] {
    return this.#teams;
  }

  /** Reading it in an effect follows its changes. */
  get stream(): Stream {
    void app.changes;
    return this.current?.stream ?? new Stream();
  }

  /** Runs work that talks to the backend, one piece at a time, and then shows its result. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work).finally(() => this.#publish());
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Learns which teams the user is in, and who is in them. */
  async discover(): Promise<void> {
    const { account, tokens } = saved();
    const user = tokens && account?.id;
    if (user !== this.#user) this.#teams = [];
    const { teams } = user ? await insist<{ teams: string[] }>('mb_teams', {}) : { teams: [] };
    const known = teams.map((id) => this.#teams.find((team) => team.id === id) ?? new Membership(id));
    const results = await Promise.allSettled(known.map((team) => team.refresh()));
    [this.#teams, this.#user] = [known, user];
    for (const team of known) if (team.keys) this.#lost.delete(team.id);
    app.changes++;
    this.#wake();
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  #isLoading(team?: Membership): boolean {
    return Boolean(team?.keys && team === this.current && team.backfill > 0 && team.pagesOfHistory < EAGER_PAGES);
  }

  #publish(): void {
    const { backend = null, account = null, tokens } = saved();
    const teams = tokens ? this.#teams : [];
    this.status = {
      backend,
      account: tokens ? account : null,
      secrets: 'browser',
      notice: this.#notice,
      off: [...this.#lost.values()],
      sharedProjects: [],
      suggestions: [],
      privateSessions: [],
      waiting: 0,
      current: this.current?.id ?? '',
      teams: teams.map((team) => team.describe(this.#isLoading(team))),
      presence: (tokens && this.current?.stream.presence()) || [],
    };
  }

  dismissLosses(): void {
    this.#lost.clear();
  }

  /** Asks whether a session that has just ended did so because this browser was removed. */
  async #explainLogOut(): Promise<void> {
    const { backend, anchors = {} } = saved();
    for (const p_team of Object.keys(anchors)) {
      const args = { p_team, p_recipient: (await device()).recipient };
      const reply = await send<{ removed: boolean }>(backend, '/rest/v1/rpc/mb_device_state', args).catch(
        () => undefined,
      );
      if (reply?.removed) this.#lost.set(p_team, { reason: 'device_removed', team: '' });
    }
  }

  async #poll(): Promise<void> {
    try {
      await this.#pollCurrent();
    } catch (error) {
      if (!refused(error, 'signed_out')) throw error;
      await this.#explainLogOut();
      await this.discover();
    }
  }

  async #pollCurrent(): Promise<void> {
    const { account, tokens } = saved();
    if (this.#user !== (tokens && account?.id)) await this.discover();
    const team = this.current;
    if (!team) return;
    try {
      if (await team.poll()) app.changes++;
      if (this.#isLoading(team)) await team.older().then(() => app.changes++);
    } catch (error) {
      if (!refused(error, 'not_member')) throw error;
      await this.discover();
      this.#lost.set(team.id, { reason: 'not_member', team: team.keys ? team.describe(false).name : '' });
    }
  }

  async follow(): Promise<never> {
    document.addEventListener('visibilitychange', () => this.#wake());
    addEventListener('online', () => this.#wake());
    for (let failures = 0; ;) {
      await this.inTurn(async () => {
        const failure = await this.#poll().then(() => '', messageOf);
        failures = failure ? failures + 1 : 0;
        this.#notice = failure;
      });
      if (!failures && this.#isLoading(this.current)) continue;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, document.hidden ? 60_000 : POLL * Math.min(Math.max(1, failures - 1), 6));
      });
    }
  }

  readonly source: FeedSource = {
    days: async ({ limit, after, ...filter }) => {
      const [team, start] = [this.current, Number(after ?? 0)];
      if (!team) return { days: [], next: null };
      const list = (): TaskDay[] => taskDays(groupTasks(team.stream.entries()), filter);
      if (after && team.backfill && list().length <= start + limit) await this.inTurn(() => team.older());
      const all = list();
      const end = Math.min(all.length, start + limit);
      return { days: all.slice(start, end), next: end < all.length || team.backfill ? String(end) : null };
    },
    standUp: async (query, limit = Infinity) =>
      standUpNote((await loadAtLeast(listing(this.source), query, limit)).cards),
    task: async (id) => {
      const turns = groupTasks(this.stream.entries()).find((task) => task.some((entry) => entry.id === id));
      if (!turns) throw new Error(common('notFound'));
      return taskDetail(turns);
    },
    choices: () => {
      const entries = this.stream.entries();
      if (!entries.length) return undefined;
      const people = [...new Set(entries.map(({ author }) => author))].sort();
      const tools = [...new Set(entries.map(({ tool }) => tool))].sort().map((id) => ({ id, name: app.toolName(id) }));
      const projects = [...this.stream.names.projects].map(([id, name]) => ({ id, name }));
      return { facets: { people, tools }, projects };
    },
    session: async (id) => this.stream.session(id),
    activity: async (project, days) => this.stream.activity(project, days),
  };
}

export const workspace = new Workspace();
