// Written by `membridge setup`; `membridge remove-hooks` deletes it.
import { execFile } from 'node:child_process';

const program = 'HOOK_PROGRAM';

// Resolves to what MemBridge has to say, or to '' whatever goes wrong.
const ask = (event, fields) =>
  new Promise((resolve) => {
    const child = execFile(program, ['TOOL_ID'], { timeout: 10_000, windowsHide: true }, (error, out) => {
      try {
        resolve(error ? '' : JSON.parse(out).additionalContext);
      } catch {
        resolve('');
      }
    });
    child.stdin.on('error', () => {});
    child.stdin.end(JSON.stringify({ hook_event_name: event, ...fields }));
  });
