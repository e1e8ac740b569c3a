// Paths are from the top of the project, where .ci/run starts ESLint.
'use strict';
const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  { ignores: ['build*/'] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    files: ['.ci/*.js', '**/tests/**/*.js', 'profiler/examples/node/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
  },
  { files: ['**/tests/**/*.mjs'], languageOptions: { globals: globals.node } },
  {
    files: ['reports/page/*.js'],
    languageOptions: { sourceType: 'module', globals: globals.browser },
  },
];
