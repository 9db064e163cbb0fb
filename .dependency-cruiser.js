const CORE = ['model', 'kernel', 'dynamics', 'collision', 'engine', 'interlock', 'scenario', 'coordinator'];
const ADAPTERS = ['rpc', 'mqtt', 'store', 'client', 'supervisor'];

/** The folders of src/ that each folder may import, besides itself. */
const MAY_IMPORT = {
  model: [],
  kernel: ['model'],
  dynamics: ['model', 'kernel'],
  collision: ['model', 'kernel', 'dynamics'],
  engine: ['model', 'dynamics', 'collision'],
  interlock: ['model'],
  scenario: ['model', 'dynamics', 'collision'],
  coordinator: CORE,
  rpc: CORE,
  mqtt: [...CORE, 'supervisor'],
  store: CORE,
  client: [...CORE, 'rpc'],
  supervisor: CORE,
  master: [...CORE, ...ADAPTERS],
  instance: [...CORE, ...ADAPTERS],
  broker: [...CORE, ...ADAPTERS],
  gateway: [...CORE, ...ADAPTERS],
  dashboard: ['model', 'scenario', 'recording', 'coordinator'],
  'in-memory': [...CORE, 'instance/core'],
  drill: [...CORE, ...ADAPTERS, 'in-memory'],
  'device-check': [...CORE, ...ADAPTERS, 'in-memory', 'broker'],
  library: [...CORE, 'client', 'rpc'],
  figure: ['model'],
  recording: ['model', 'scenario'],
  fit: [...CORE, 'library', 'recording'],
  cli: [
    'figure',
    'recording',
    'fit',
    ...CORE,
    ...ADAPTERS,
    'in-memory',
    'drill',
    'device-check',
    'library',
    'master',
    'instance',
    'broker',
    'gateway',
  ],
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
      name: 'pure-code-imports-no-library-but-zod',
      from: { path: inFolders(['model', 'dynamics', 'collision', 'engine', 'interlock']) },
      to: { pathNot: ['^src/', 'node_modules/zod/'] },
    },
    {
      name: 'dashboard-takes-only-types-from-the-coordinator',
      from: { path: inFolders(['dashboard']) },
      to: { path: inFolders(['coordinator']), dependencyTypesNot: ['type-only'] },
    },
    { name: 'no-cycle', from: {}, to: { circular: true } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    // It is compiled by itself, and imports only the files of plain arithmetic that say so.
    exclude: { path: '^src/kernel/assembly/' },
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
