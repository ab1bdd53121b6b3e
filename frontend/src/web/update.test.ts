import { afterEach, expect, test } from 'vitest';
import sample from '../../../engine/recall/testdata/standup.json';
import { LANGUAGES, locale } from '../lib/i18n.svelte';
import { standUpNote } from './update';

afterEach(() => (locale.language = 'en'));

test.each(LANGUAGES)('writes the note that the engine does, in %s', (language) => {
  locale.language = language;
  expect(standUpNote(sample.cards)).toBe(sample.notes[language]);
});
