import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

const NO_TIME = 'One input must give one result: take time from the injected Clock.';
const NO_LOOSE_MATH = 'JavaScript does not fix the bits of this result: use + - * /, Math.sqrt and src/core/dynamics.';

const TIME_GLOBALS = ['Date', 'performance', 'setTimeout', 'setInterval', 'setImmediate'];
const TIME_MODULES = ['timers', 'timers/*', 'perf_hooks', 'node:timers', 'node:timers/*', 'node:perf_hooks'];
const PORTABLE_GLOBALS =
  'AbortSignal atob MessageChannel performance structuredClone TextDecoder TextEncoder WebAssembly'.split(' ');
const LOOSE_MATH =
  'sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh pow cbrt hypot exp expm1 log log1p log2 log10';

const impureProperties = [
  { object: 'Math', property: 'random', message: 'One input must give one result.' },
  { object: 'process', property: 'hrtime', message: NO_TIME },
];

export default defineConfig(
  globalIgnores(['dist', 'examples/python/{build,pendulum_cluster/engine}']),
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { globals: { Buffer: 'readonly', console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowAny: false, allowNullish: false },
      ],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    // To TypeScript all of AssemblyScript's numbers are one type, and a condition in lanes is one truth and not two.
    files: ['src/core/kernel/wasm/**/*.ts', 'src/core/series/shorten-piece-to-converge.ts'],
    rules: {
      '@typescript-eslint/no-unnecessary-condition': 'off',
      '@typescript-eslint/no-unnecessary-type-assertion': 'off',
    },
  },
  {
    files: ['{test,bench}/**/*.ts'],
    extends: [tseslint.configs.strict],
  },
  {
    // Only the language's own globals, and those that both Node and a plain page have.
    files: ['src/{core,lab}/**/*.ts'],
    ignores: ['src/core/kernel/wasm/**', '**/*.d.ts'],
    languageOptions: {
      globals: { SharedArrayBuffer: 'off', ...Object.fromEntries(PORTABLE_GLOBALS.map((name) => [name, 'readonly'])) },
    },
    rules: { 'no-undef': 'error' },
  },
  {
    files: ['src/{core,lab/measures,cluster/{interlock,coordinator,in-memory,daemons/instance/core}}/**/*.ts'],
    rules: {
      'no-restricted-globals': ['error', ...TIME_GLOBALS.map((name) => ({ name, message: NO_TIME }))],
      'no-restricted-imports': ['error', { patterns: [{ group: TIME_MODULES, message: NO_TIME }] }],
      'no-restricted-properties': ['error', ...impureProperties],
    },
  },
  {
    files: [
      'src/core/{series,parts,kernel,dynamics,collision,engine}/**/*.ts',
      'src/core/basics/physics/{trig,body-motion,unit-factors,energy-ledger,energy-formulas}.ts',
    ],
    rules: {
      'no-restricted-properties': [
        'error',
        ...impureProperties,
        ...LOOSE_MATH.split(' ').map((property) => ({ object: 'Math', property, message: NO_LOOSE_MATH })),
      ],
      'no-restricted-syntax': ['error', { selector: '[operator="**"], [operator="**="]', message: NO_LOOSE_MATH }],
    },
  },
);
