import { expect, test } from 'vitest';
import { Keyring } from './seal';
import { Stream } from './stream';
import { describeTask, groupTasks, taskDays } from './tasks';

const HOUR = 3_600_000;
const ago = (hours) => new Date(Date.now() - hours * HOUR).toISOString();

async function tasksOf(...bodies) {
  const [keys, stream] = [new Keyring('t'), new Stream()];
  for (const [index, { hours, author, ...rest }] of bodies.entries()) {
    const item = { kind: 'entry', id: `e${index}`, project: 'shop', author, at: Date.now() };
    const body = {
      author,
      session: `s${index}`,
      tool: 'codex',
      state: 'done',
      ts: ago(hours),
      activeAt: ago(hours),
      ...rest,
    };
    await stream.take(keys, [{ ...item, body: await keys.seal(item, body, 1) }], Date.now());
  }
  return groupTasks(stream.entries());
}

const gift = (work) => ({ task: 't1', title: 'Accept gift cards', branch: 'gift', edits: 'committed', ...work });

test('two people on a branch are one task, even if one of them shares no tasks', async () => {
  const tasks = await tasksOf(
    { author: 'Ana', hours: 5, branch: 'gift', ask: 'yes', work: gift({ pullRequest: { number: 412 } }) },
    { author: 'Bo', hours: 2, branch: 'gift', ask: 'Show the café balance' },
    { author: 'Bo', hours: 1, branch: 'main', ask: 'Why is the build slow?' },
  );
  expect(tasks.map(describeTask)).toMatchObject([
    { title: 'Accept gift cards', status: 'open', pr: 412, people: ['Ana', 'Bo'] },
    { title: 'Why is the build slow?', status: 'closed' },
  ]);
  const found = (words) => new Set(taskDays(tasks, { words }).map(({ task }) => task.title));
  expect([...found('CAFE gift')]).toEqual(['Accept gift cards']);
  expect([...found('cafe slow')]).toEqual([]);
});

test('a branch begins a new task once it has landed or fallen silent', async () => {
  const tasks = await tasksOf(
    { author: 'Bo', hours: 900, branch: 'gift', ask: 'Try an old idea' },
    { author: 'Ana', hours: 5, branch: 'gift', work: gift({ edits: 'landed', landedAt: ago(4) }) },
    { author: 'Bo', hours: 2, branch: 'gift', ask: 'Expire old gift cards', state: 'rate_limited' },
  );
  expect(tasks.map((turns) => describeTask(turns).status)).toEqual(['closed', 'landed', 'stopped']);
});

test('landed work that its sender says was reverted is shown as reverted', async () => {
  const work = gift({ edits: 'landed', landedAt: ago(4), status: 'reverted' });
  const tasks = await tasksOf({ author: 'Ana', hours: 5, branch: 'gift', work });
  expect(tasks.map((turns) => describeTask(turns).status)).toEqual(['reverted']);
});
