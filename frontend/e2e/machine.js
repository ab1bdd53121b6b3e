import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The real binary under a home folder of its own. */
export class Machine {
  binary = fileURLToPath(new URL('../../build/bin/membridge', import.meta.url));
  home = realpathSync(mkdtempSync(join(tmpdir(), 'membridge-')));
  store = join(this.home, '.membridge');
  transcripts = join(this.home, '.claude', 'projects', 'any');

  env = { PATH: process.env.PATH, HOME: this.home, MEMBRIDGE_PORT: '0', MEMBRIDGE_NO_KEYCHAIN: '1' };

  run(...args) {
    return JSON.parse(this.pipe('', this.home, ...args, '--json'));
  }

  pipe(input, cwd, ...args) {
    return execFileSync(this.binary, args, { env: this.env, cwd, input, stdio: 'pipe', encoding: 'utf8' });
  }

  /** Calls the running daemon, with a request such as "POST /notes". */
  async api(request, body) {
    const [method, path] = request.split(' ');
    const { url, token } = (this.address ??= this.dashboard());
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(new URL('/api' + path, url), { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  /** Writes a file under the home folder, and returns its path. */
  write(name, text) {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  demo() {
    this.run('demo', '--dir', this.store);
    this.transcripts = join(this.store, 'demo-transcripts', 'claude-code');
    this.run('config', 'set', 'onboarded', 'true');
  }

  /** Starts the daemon, and returns { url, token }. */
  dashboard(...args) {
    return this.run('dashboard', '--no-open', ...args);
  }

  project(name) {
    const dir = join(this.store, 'projects', name);
    return this.repository(dir);
  }

  repository(dir) {
    mkdirSync(dir, { recursive: true });
    execFileSync('git', ['init', '--quiet', dir]);
    return dir;
  }

  /**
   * Appends an ask and its answer to a Claude Code transcript, and returns the session's id. A null answer leaves it at work.
   * The commands succeed.
   */
  work({
    cwd,
    ask,
    answer = 'Finished the work.',
    files = [],
    added,
    commands = [],
    at = Date.now(),
    session = randomUUID(),
  }) {
    const line = (type, content, stop_reason) => {
      const message = { role: type, content, stop_reason };
      return (
        JSON.stringify({ type, uuid: randomUUID(), sessionId: session, cwd, timestamp: new Date(at), message }) + '\n'
      );
    };
    const input = (file_path) => ({ file_path, new_string: added });
    const edits = files.flatMap((file_path, id) => [
      line('assistant', [{ type: 'tool_use', id: `t${id}`, name: 'Edit', input: input(file_path) }], 'tool_use'),
      line('user', [{ type: 'tool_result', tool_use_id: `t${id}`, content: 'ok' }]),
    ]);
    const runs = commands.flatMap((command, id) => [
      line('assistant', [{ type: 'tool_use', id: `c${id}`, name: 'Bash', input: { command } }], 'tool_use'),
      line('user', [{ type: 'tool_result', tool_use_id: `c${id}`, content: 'ok', is_error: false }]),
    ]);
    const end = answer ? line('assistant', [{ type: 'text', text: answer }], 'end_turn') : '';
    const lines = [line('user', ask), ...edits, ...runs, end];
    mkdirSync(this.transcripts, { recursive: true });
    appendFileSync(join(this.transcripts, `${session}.jsonl`), lines.join(''));
    return session;
  }

  /** Gives `learn` a model's answer with one lesson, whose quotation is from an ask. */
  async learn(project, { quote, ...lesson }) {
    const [batch] = this.run('learn', '--print', '--project', project).batches;
    const { entries } = await this.api(`GET /feed?project=${project}`);
    const evidence = [{ entry: entries.find(({ ask }) => ask.includes(quote)).id, quote }];
    const answer = { lessons: [{ standing: false, grants: false, ...lesson, evidence }] };
    return JSON.parse(this.pipe(JSON.stringify(answer), this.home, 'learn', '--answer', batch.id, '--json'));
  }

  remove() {
    this.run('stop');
    rmSync(this.home, { recursive: true, force: true });
  }
}
