import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  { rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_', caughtErrors: 'all' }] } },
  {
    // Built-in modules reach each other by require(), never through a global that a script may replace.
    files: ['js/**/*.js'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': ['error', { destructuring: 'all' }] },
  },
  {
    ignores: ['js/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser, job: 'readonly' } },
  },
  {
    files: ['inspect/viewer/*.js', 'inspect/play/page/*.js', 'daemon/http/dashboard/page/*.js'],
    languageOptions: { sourceType: 'script' },
  },
  {
    files: ['tests/runners/*/**'],
    languageOptions: { globals: { ...globals.jest, ...globals.mocha, FROM_CONFIG: 'readonly' } },
  },
  {
    // Test scripts do odd things on purpose.
    files: ['tests/ordering/cases/**', 'tests/scripts/**'],
    rules: { 'no-sparse-arrays': 'off', 'no-unsafe-finally': 'off', 'require-yield': 'off' },
  },
];
