import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { runProgram } from '../support/programs.js';
import { cliPath, scratchCli } from '../support/scratch-cli.js';

describe('where files behave as on Windows', () => {
  const cli = scratchCli();
  const preloads = ['--import=tsx', '--import=./test/support/windows-files.ts'];
  const node = (...args) =>
    runProgram(process.execPath, [...preloads, ...args], { ...cli.options(), cwd: projectRoot });

  it('an output file is written, and replaces a longer one whole', async () => {
    cli.write('a.json', { maxTime: 1, pendulums: [{ angle: 1 }] });
    writeFileSync(cli.pathOf('a.csv'), 'old\n'.repeat(10_000));
    expectSuccess(await node(cliPath, 'run', cli.pathOf('a.json'), '--csv', cli.pathOf('a.csv')));
    expect(cli.read('a.csv')).to.equal(expectSuccess(await cli.pendulum('run a.json --csv -')));
  });

  it('a log goes on rotating once its oldest file has to go', async () => {
    const script = `
      import { openRotatingLog } from './dist/supervisor/log-file.js';
      const log = openRotatingLog(process.argv[1], 2, () => undefined);
      for (const line of 'abcdefg') log.write(line + '\\n');
      log.end();`;
    expectSuccess(await node('--input-type=module', '--eval', script, cli.pathOf('a.log')));
    expect([3, 2, 1].map((age) => cli.read(`a.log.${age}`)).join('')).to.equal('e\nf\ng\n');
  });
});

describe('the Nodes that are supported', () => {
  const RANGE = '^20.19.0 || ^22.12.0 || >=24.0.0';
  const readJson = (name) => JSON.parse(readFileSync(join(projectRoot, name), 'utf8'));

  it('are those that can require() ecosystem.config.js', () => {
    expect(readJson('package.json').engines.node).to.equal(RANGE);
    expect(readJson('package-lock.json').packages[''].engines.node).to.equal(RANGE);
  });

  for (const args of [['dist/cli/main.js', '--version'], ['scripts/bootstrap.js']]) {
    it(`are named in one line by ${args[0]}, on a Node that cannot`, async () => {
      // The flag makes this Node what 22.11 is. The variable keeps the script from building under the other tests.
      const options = { cwd: projectRoot, env: { IS_BOOTSTRAPPING: 'true' } };
      expect(await runProgram(process.execPath, ['--no-experimental-require-module', ...args], options)).to.deep.equal({
        code: 1,
        stdout: '',
        stderr: `pendulum-cluster needs Node ${RANGE}; this Node, ${process.version}, cannot require() ES modules\n`,
      });
    });
  }
});
