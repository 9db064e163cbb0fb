const ADAPTERS = ['rpc', 'mqtt', 'store', 'client', 'supervisor'].map((name) => `cluster/${name}`);
const LOGIC = ['core', 'lab/measures', 'lab/runs', 'cluster/common', 'cluster/interlock', 'cluster/coordinator'];
const DAEMONS = ['master', 'instance', 'broker', 'gateway'].map((name) => `cluster/daemons/${name}`);

/** Each of the core's folders may import those before it. */
const CORE = [
  'basics',
  'kernel',
  'series',
  'formula',
  'parts',
  'model',
  'dynamics',
  'collision',
  'engine',
  'scenario',
].map((name) => `core/${name}`);

/** The folders of src/ that each folder may import, besides itself. */
const MAY_IMPORT = {
  ...Object.fromEntries(CORE.map((folder, index) => [folder, CORE.slice(0, index)])),
  lab: ['core'],
  'cluster/common': ['core'],
  'cluster/interlock': ['core', 'cluster/common'],
  'cluster/coordinator': LOGIC,
  'cluster/rpc': LOGIC,
  'cluster/mqtt': [...LOGIC, 'cluster/supervisor'],
  'cluster/store': LOGIC,
  'cluster/client': [...LOGIC, 'cluster/rpc'],
  'cluster/supervisor': LOGIC,
  'cluster/in-memory': [...LOGIC, 'cluster/daemons/instance/core'],
  ...Object.fromEntries(DAEMONS.map((folder) => [folder, [...LOGIC, ...ADAPTERS]])),
  rig: [...LOGIC, ...ADAPTERS, 'cluster/in-memory', 'cluster/daemons/broker'],
  library: [...LOGIC, 'lab', 'cluster/client', 'cluster/rpc'],
  bridge: [...LOGIC, 'lab', 'library'],
  dashboard: ['core', 'lab', 'cluster/common', 'cluster/coordinator', 'cluster/in-memory'],
  cli: ['core', 'lab', 'cluster', 'rig', 'library'],
};

const inFolders = (folders) => `^src/(${folders.join('|')})/`;

export default {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `${folder}-imports-inward`,
      from: { path: inFolders([folder]) },
      to: { path: '^src/', pathNot: inFolders([folder, ...allowed]) },
    })),
    {
      name: 'folder-has-a-place-in-the-layers',
      from: { path: '^src/', pathNot: inFolders(Object.keys(MAY_IMPORT)) },
      to: {},
    },
    {
      name: 'pure-code-imports-no-library-but-zod-and-base64',
      from: { path: inFolders(['core/(basics|series|parts|model|dynamics|collision|engine)', 'cluster/interlock']) },
      to: { pathNot: ['^src/', 'node_modules/(zod|@exodus/bytes)/'] },
    },
    {
      name: 'formulas-import-no-library-but-their-parser-and-speller',
      from: { path: inFolders(['core/formula']) },
      to: { pathNot: ['^src/', 'node_modules/(jsep|fastest-levenshtein)/'] },
    },
    {
      name: 'dashboard-takes-only-types-from-the-coordinator',
      from: { path: inFolders(['dashboard']) },
      to: { path: inFolders(['cluster/coordinator']), dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'core-and-lab-import-nothing-of-node',
      from: { path: inFolders(['core', 'lab']) },
      to: { dependencyTypes: ['core'] },
    },
    { name: 'no-cycle', from: {}, to: { circular: true } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    // It is compiled by itself, and imports only the files of plain arithmetic that say so.
    exclude: { path: '^src/core/kernel/wasm/' },
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
