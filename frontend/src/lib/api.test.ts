import { expect, test } from 'vitest';
import { forPage } from './api';

test.each([
  [404, 'nothing has the id "ffff"; `membridge feed` shows ids', 'This is not in MemBridge. It may have been removed.'],
  [404, 't12ab is part of no task', 'This is not in MemBridge. It may have been removed.'],
  [
    404,
    'shop has no folder on this machine; clone it and run `membridge init` there',
    'shop has no folder on this machine',
  ],
  [
    400,
    'no API key is saved; add one with `membridge models key`, or in Settings',
    'no API key is saved. See Settings.',
  ],
  [
    400,
    'only the user can turn learning on, with `membridge learn` on a terminal',
    'only the user can turn learning on',
  ],
  [400, '"x" is not one of: a b; choose again', '"x" is not one of: a b; choose again'],
])('a page has no command or id of %s %s', (status, message, shown) => {
  expect(forPage(message, status)).toBe(shown);
});
