import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { button, clipboard, expect, expectAccessible, expectFits, openProject, test } from './fixtures.js';

const DAY = 86_400_000;

async function openHome(machine, page) {
  machine.run('config', 'set', 'onboarded', 'true');
  machine.run('sync');
  await page.goto(machine.dashboard().url);
  await expect(page.getByRole('article').first()).toBeVisible();
}

async function search(page, text) {
  await button(page, 'Search').click();
  await page.getByRole('combobox').fill(text);
  await expect(page.getByRole('option').first()).toBeVisible();
}

function commit(cwd, subject, at) {
  const date = new Date(at).toISOString();
  const env = { PATH: process.env.PATH, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@b.invalid', ...args], { cwd, env });
  git('add', '.');
  git('commit', '--quiet', '-m', subject);
}

test('a hit gives its task, ask and outcome, and the files that have changed since', async ({ machine, page }) => {
  const cwd = machine.repository(join(machine.home, 'shop'));
  const at = Date.now() - 3 * DAY;
  const added = 'export const expired = (coupon) => coupon.end < utcNow();\n';
  const files = [machine.write('shop/coupon.js', added)];
  const ask = 'Why do coupons expire a day early in Sydney?';
  machine.work({ cwd, ask, answer: 'The check used local time. It now compares in UTC.', files, added, at });
  commit(cwd, 'Compare coupon dates in UTC', at + 60_000);
  machine.write('shop/coupon.js', 'export const expired = () => false;\n');
  machine.work({ cwd, ask: 'Make discounts last for ever', files, at: at + DAY });
  commit(cwd, 'Keep discounts for ever', at + DAY + 60_000);
  await openHome(machine, page);
  await search(page, 'sydney');

  const hit = page.getByRole('option');
  await expect(hit).toContainText(/Compare coupon dates in UTC\s+Landed/);
  await expect(hit).toContainText(`Asked: ${ask}`);
  await expect(hit).toContainText('Outcome: The check used local time.');
  await expect(hit).toContainText('Changed since: coupon.js');
  await expect(hit).toContainText('Later change: Make discounts last for ever');
  await expect(hit.locator('mark')).toHaveText(['Sydney']);
  await expect(hit.locator('time')).toHaveText('3d ago');
  await expectAccessible(page);

  await page.getByRole('combobox').fill('discounts');
  await expect(hit).toContainText('Keep discounts for ever');
  await expect(hit).not.toContainText('Changed since');
});

test('opening a hit unfolds its text, and scrolls to the marked words', async ({ machine, page }) => {
  const cwd = machine.repository(join(machine.home, 'shop'));
  const filler = 'Another part of the scheduler was read, and is fine.\n\n'.repeat(60);
  const answer = `The drift is one second.\n\n${filler}The cause is **leap second** \`smearing\` upstream.\n\n${filler}`;
  const session = machine.work({ cwd, ask: 'Tidy the scheduler', answer: filler, at: Date.now() - DAY });
  machine.work({ cwd, ask: 'Explain the clock drift', answer, session });
  await openHome(machine, page);
  await search(page, 'leap seconds smearing');
  await page.keyboard.press('Enter');

  const marks = page.locator('.turn mark');
  await expect(marks).toHaveText(['second', 'leap', 'second', 'smearing']);
  await expect(marks.last()).toBeInViewport();
  await expect(button(page, 'Show all')).toHaveCount(1);
  await expectAccessible(page);
  await button(page, 'Show less').click();
  await expect(button(page, 'Show all')).toHaveCount(2);
});

test('a quick Enter opens the hit of what was typed, not of the query before', async ({ machine, page }) => {
  const cwd = machine.repository(join(machine.home, 'shop'));
  machine.work({ cwd, ask: 'Feed the pangolin' });
  machine.work({ cwd, ask: 'Count the quokkas' });
  await openHome(machine, page);
  await search(page, 'pangolin');

  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/api/search?*', (route) => held.then(() => route.continue()));
  const asked = page.waitForRequest('**/api/search?*');
  await page.getByRole('combobox').fill('quokkas');
  await page.keyboard.press('Enter');
  await asked;
  await expect(page.getByRole('dialog')).toHaveCount(1);
  release();
  await expect(page.locator('.turn')).toContainText('Count the quokkas');
});

test('a project lists the commands that work in it', async ({ machine, page }) => {
  const cwd = machine.repository(join(machine.home, 'shop'));
  machine.write('shop/Makefile', 'lint:\n\ttrue\n');
  machine.write('shop/web/package.json', '{"scripts": {"test": "vitest"}}');
  const commands = ['make lint 2>&1 | tail -5', 'cd web && npm test', 'git push'];
  for (const ask of ['Add gift cards', 'Add refunds', 'Add invoices']) machine.work({ cwd, ask, commands });
  await openHome(machine, page);
  await openProject(page, 'shop');

  const rows = page.getByRole('region', { name: 'Commands that work here' }).getByRole('listitem');
  await expect(rows).toHaveCount(2);
  await expect(rows.filter({ hasText: 'npm test' })).toContainText(/in web\s+3 sessions/);
  await button(rows.filter({ hasText: 'make lint' }), 'Copy').click();
  await expect.poll(() => clipboard(page)).toBe('make lint');
  await expectAccessible(page);
  await page.setViewportSize({ width: 380, height: 800 });
  await expectFits(page);
  await expectAccessible(page);
});
