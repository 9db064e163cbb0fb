// Lints all the Python, and checks its format and its types. It needs ruff, and a python3 with mypy and the package's needs.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';

const STUBS = 'node_modules/.cache/python-stubs';
const contracts = readdirSync('proto/pendulum/v1').map((name) => `pendulum/v1/${name}`);
const outputs = ['python', 'pyi', 'grpc_python'].map((kind) => `--${kind}_out=${STUBS}`);

function passes([program, ...args]) {
  const { error, status } = spawnSync(program, args, { stdio: 'inherit' });
  if (error) console.error(`${program} cannot be run (${error.code}); .ci/run names the packages that give it`);
  return status === 0;
}

mkdirSync(STUBS, { recursive: true });
const verdicts = [
  ['ruff', 'check'],
  ['ruff', 'format', '--check'],
  ['python3', '-m', 'grpc_tools.protoc', '-Iproto', ...outputs, ...contracts],
  ['python3', '-m', 'mypy'],
].map(passes);
process.exitCode = verdicts.every(Boolean) ? 0 : 1;
