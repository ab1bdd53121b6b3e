import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';

export default ts.config(
  { ignores: ['dist', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['**/*.cjs', '**/mock-model.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  // Each tool's script is installed after hook/plugin.js, which defines `ask` for it.
  {
    files: ['**/agents/spec/plugin.js'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { varsIgnorePattern: '^ask$' }] },
  },
  { files: ['**/engine/agents/*/*.js'], ignores: ['**/spec/*'], languageOptions: { globals: { ask: 'readonly' } } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
);
