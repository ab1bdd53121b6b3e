// A team's entries as tasks. Each sender says which of their own entries are one task; a branch joins those of several.
import { dayKey, excerpt } from '../lib/format';
import type { Task, TaskDay, TaskDetail, TaskStatus } from '../lib/types';
import { aged, toSession, type Stored } from './stream';

/** A task's entries, oldest first. */
export type Turns = [Stored, ...Stored[]];

export interface TaskFilter {
  project?: string;
  tool?: string;
  person?: string;
  status?: string;
  since?: string;
  until?: string;
  words?: string;
}

const TRUNKS = ['', 'HEAD', 'main', 'master', 'trunk', 'develop', 'development', 'dev', 'staging'];
const SILENCE = 14 * 86_400_000;

const distinct = (values: string[]): string[] => [...new Set(values)];
const lastOf = (turns: Turns): Stored => turns.at(-1) ?? turns[0];
const byTime = (a: Stored, b: Stored): number => a.time - b.time || a.seq - b.seq;

function groupBy(entries: Stored[], keyOf: (entry: Stored) => string): Turns[] {
  const groups = new Map<string, Turns>();
  for (const entry of entries) {
    const group = groups.get(keyOf(entry));
    if (group) group.push(entry);
    else groups.set(keyOf(entry), [entry]);
  }
  return [...groups.values()];
}

/** Only the sender knows which branches others merge into, so their word comes before the usual names. */
function topicBranch(turns: Turns): string {
  const told = turns.findLast(({ work }) => work.title);
  return told ? told.work.branch : (turns.findLast(({ branch }) => !TRUNKS.includes(branch))?.branch ?? '');
}

function goesOnAt(turns: Turns, time: number): boolean {
  const landedAt = turns.findLast(({ work }) => work.edits)?.work.landedAt;
  return time - Date.parse(lastOf(turns).activeAt) < SILENCE && !(landedAt && landedAt < time);
}

export function groupTasks(entries: Stored[]): Turns[] {
  const senders = groupBy(entries.toSorted(byTime), (e) => `${e.projectId} ${e.sender} ${e.work.task || e.session}`);
  const tasks: Turns[] = [];
  const onBranch = new Map<string, Turns>();
  for (const turns of senders) {
    const branch = topicBranch(turns);
    const place = `${turns[0].projectId} ${branch}`;
    const earlier = onBranch.get(place);
    if (branch && earlier && goesOnAt(earlier, turns[0].time)) {
      earlier.push(...turns);
      earlier.sort(byTime);
      continue;
    }
    onBranch.set(place, turns);
    tasks.push(turns);
  }
  return tasks;
}

function statusOf(turns: Turns): TaskStatus {
  const latest = aged(lastOf(turns));
  const edits = turns.findLast(({ work }) => work.edits)?.work.edits;
  const sent = latest.work.status;
  if (latest.state === 'working') return 'working';
  if (sent === 'reverted') return 'reverted';
  if (edits ? edits === 'landed' : sent === 'landed') return 'landed';
  if (latest.state !== 'done' && !latest.dismissed) return 'stopped';
  return edits || sent === 'open' ? 'open' : 'closed';
}

/** A summary, or else the latest outcome of a turn that changed something, or else any. */
function outcomeOf(turns: Turns): string {
  const told = turns.filter(({ did }) => did);
  const best = told.findLast(({ checkpoint, files }) => checkpoint || files.length) ?? told.at(-1);
  return best?.did ?? '';
}

export function describeTask(turns: Turns): Task {
  const [first, latest] = [turns[0], lastOf(turns)];
  // "yes" and "continue" say nothing of the work.
  const goal = (turns.find(({ ask }) => ask.trim().split(/\s+/).length > 2) ?? first).ask;
  const titled = turns.filter(({ work }) => work.title);
  const named =
    titled.findLast(({ work }) => work.titleSource === 'user') ??
    titled.findLast(({ sender }) => sender === first.sender);
  const pr = turns.findLast(({ work }) => work.pr)?.work;
  const files = distinct(turns.flatMap((turn) => turn.files));
  const commits = new Map(turns.flatMap(({ work }) => work.commits).map((commit) => [commit.hash, commit]));
  return {
    id: first.id,
    title: named?.work.title ?? excerpt(goal, 80),
    titleSource: named?.work.titleSource ?? 'goal',
    goal,
    status: statusOf(turns),
    branch: topicBranch(turns) || latest.branch,
    pr: pr?.pr ?? null,
    prUrl: pr?.prUrl,
    startedAt: first.ts,
    activeAt: latest.activeAt,
    sessions: distinct(turns.map(({ session }) => session)),
    commits: [...commits.values()],
    files,
    fileCount: files.length,
    left: latest.todos.map(({ text }) => text),
    did: outcomeOf(turns),
    asks: turns.length,
    latest: aged(latest),
    projectId: first.projectId,
    projectName: first.projectName,
    people: distinct(turns.map(({ author }) => author)),
    tools: distinct(turns.map(({ tool }) => tool)),
    idle: !files.length && turns.every(({ scripted }) => scripted),
  };
}

export function taskDetail(turns: Turns): TaskDetail {
  return { ...describeTask(turns), conversations: groupBy(turns, ({ session }) => session).map(toSession) };
}

const fold = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

function holdsWords(task: Task, turns: Turns, words: string): boolean {
  const names = [
    task.title,
    task.branch,
    task.pr ? `PR #${task.pr}` : '',
    ...task.commits.map(({ subject }) => subject),
  ];
  const said = turns.flatMap(({ ask, did, checkpoint }) => [ask, did, checkpoint?.decisions, checkpoint?.gotchas]);
  const text = fold([...names, ...task.files, ...said].join('\n'));
  return fold(words)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function passes(entry: Stored, { project, tool, person, since, until }: TaskFilter): boolean {
  if ((project && entry.projectId !== project) || (tool && entry.tool !== tool)) return false;
  if (person && entry.author !== person) return false;
  return !(since && entry.time < Date.parse(since)) && !(until && entry.time > Date.parse(until));
}

/** A card for each task on each local day, newest first. */
export function taskDays(tasks: Turns[], filter: TaskFilter): TaskDay[] {
  const cards = tasks.flatMap((turns) => {
    const wanted = turns.filter((entry) => passes(entry, filter));
    if (!wanted.length) return [];
    const task = describeTask(turns);
    if (filter.status && !filter.status.split(',').includes(task.status)) return [];
    if (filter.words && !holdsWords(task, turns, filter.words)) return [];
    return groupBy(wanted, ({ time }) => dayKey(new Date(time))).map((ofDay) => ({
      day: dayKey(new Date(ofDay[0].time)),
      task,
      did: outcomeOf(ofDay),
      asks: ofDay.length,
      activeAt: lastOf(ofDay).activeAt,
      people: distinct(ofDay.map(({ author }) => author)),
      tools: distinct(ofDay.map(({ tool }) => tool)),
    }));
  });
  return cards.sort((a, b) => b.day.localeCompare(a.day) || b.activeAt.localeCompare(a.activeAt));
}
