import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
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

  it('an output file is written, and one that cannot be replaced stays whole', async () => {
    cli.write('a.json', { maxTime: 1, pendulums: [{ angle: 1 }] });
    expectSuccess(await node(cliPath, 'run', cli.pathOf('a.json'), '--csv', cli.pathOf('a.csv')));
    expect(cli.read('a.csv')).to.equal(expectSuccess(await cli.pendulum('run a.json --csv -')));
    writeFileSync(cli.pathOf('a.csv'), 'old');
    const { code, stderr } = await node(cliPath, 'run', cli.pathOf('a.json'), '--csv', cli.pathOf('a.csv'));
    expect(stderr).to.include('a.csv: cannot write the file (EPERM');
    expect([code, cli.read('a.csv')]).to.deep.equal([1, 'old']);
  });

  it('a log goes on rotating once its oldest file has to go', async () => {
    const script = `
      import { openRotatingLog } from './dist/cluster/supervisor/logging/log-file.js';
      const log = openRotatingLog(process.argv[1], 2, () => undefined);
      for (const line of 'abcdefg') log.write(line + '\\n');
      log.end();`;
    expectSuccess(await node('--input-type=module', '--eval', script, cli.pathOf('a.log')));
    expect([3, 2, 1].map((age) => cli.read(`a.log.${age}`)).join('')).to.equal('e\nf\ng\n');
  });
});

describe('where Node says that it is on Windows', () => {
  const cli = scratchCli();
  // Some libraries pick their binaries by the platform as they load.
  const pretend = `await import('${pathToFileURL(join(projectRoot, 'dist/cluster/store/sqlite-store.js'))}');
    Object.defineProperty(process, 'platform', { value: 'win32' });`;
  const node = (...args) =>
    runProgram(process.execPath, [`--import=data:text/javascript,${encodeURIComponent(pretend)}`, ...args], {
      cwd: projectRoot,
      env: { TEMP: cli.pathOf(''), PM2_HOME: cli.pathOf('pm2'), PENDULUM_HOME: cli.pathOf('home') },
    });

  it('the drill refuses, and leaves nothing behind', async () => {
    const { code, stderr } = await node(cliPath, 'drill', '--faults', '1');
    expect(code).not.to.equal(0);
    expect(stderr).to.include('which Windows lacks');
    expect(readdirSync(cli.pathOf(''))).to.deep.equal([]);
  });

  it('what mocha loads before any test refuses', async () => {
    const [first] = JSON.parse(readFileSync(join(projectRoot, '.mocharc.json'), 'utf8')).require;
    const { code, stderr } = await node('--import=./test/support/typescript.js', first);
    expect(code).not.to.equal(0);
    expect(stderr).to.include('which Windows lacks');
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
