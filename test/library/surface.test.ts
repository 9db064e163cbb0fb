import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { codeBlocksOf } from '../support/markdown.js';
import { runProgram } from '../support/programs.js';
import { serveMaster } from '../support/rpc-server.js';

const VALUES = [
  'PendulumError',
  'Simulation',
  'connect',
  'fit',
  'linearize',
  'measure',
  'publish',
  'readScenarioFile',
  'runScenario',
  'sweep',
];
const TYPES = [
  'CartState',
  'ClassSet',
  'Client',
  'Collision',
  'ControlStream',
  'Controller',
  'FitOptions',
  'FitResult',
  'LinearModel',
  'LinearizeOptions',
  'LoopSample',
  'LoopStats',
  'MeasureOptions',
  'PublishedPage',
  'PublishOptions',
  'RunResult',
  'Sample',
  'Scenario',
  'SweepOptions',
  'SweepResult',
  'SweepVerdict',
];

/** Within the package, its name resolves as it does for those who install it. */
const runModule = (code) => runProgram(process.execPath, ['--input-type=module', '--eval', code], { cwd: projectRoot });

describe('the library', () => {
  it('exports these names and no others, each of them in the manual', async () => {
    const stdout = expectSuccess(await runModule("console.log(Object.keys(await import('pendulum-cluster')).join())"));
    expect(stdout.trim().split(',')).to.deep.equal(VALUES);
    const declarations = readFileSync(join(projectRoot, 'dist/library/index.d.ts'), 'utf8');
    const declared = [...declarations.matchAll(/(\w+)(?=,| \})/g)].map(([name]) => name);
    expect(declared).to.have.members([...VALUES, ...TYPES]);
    const page = readFileSync(join(projectRoot, 'docs/library.md'), 'utf8');
    for (const name of declared) expect(page).to.match(new RegExp(`\`(new )?${name}\\b`));
  });

  it('keeps its inner files to itself', async () => {
    const { stderr } = await runModule("import 'pendulum-cluster/dist/cluster/daemons/master/main.js'");
    expect(stderr).to.include('ERR_PACKAGE_PATH_NOT_EXPORTED');
  });

  it('loads no daemon, nor what only daemons need', async () => {
    const listScripts = `
      import { Session } from 'node:inspector';
      const { runScenario } = await import('pendulum-cluster');
      await runScenario({ maxTime: 1 });
      const session = new Session();
      session.connect();
      session.on('Debugger.scriptParsed', ({ params }) => console.log(params.url));
      session.post('Debugger.enable');`;
    const scripts = expectSuccess(await runModule(listScripts)).split('\n');
    expect(scripts.join()).to.include('/dist/core/engine/simulation.js').and.include('/node_modules/@grpc/grpc-js/');
    const daemonParts = /\/dist\/(cluster\/(daemons|supervisor|store|mqtt)|cli)\//;
    const daemonLibraries = /\/node_modules\/(pm2|libsql|express|aedes|mqtt|winston|commander)\//;
    expect(scripts.filter((url) => daemonParts.test(url) || daemonLibraries.test(url))).to.deep.equal([]);
  });

  it('balances the pole and the rotary pendulum as the manual says', async () => {
    for (const example of codeBlocksOf('docs/control.md', 'js').slice(0, 2)) {
      const [, claim] = /^console\.log.*\/\/ (.*)$/m.exec(example);
      expect(expectSuccess(await runModule(example)).trim()).to.equal(claim);
    }
  });

  it("prints what the manual's example says", async () => {
    const coordinator = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
    const served = await serveMaster(coordinator);
    try {
      const [example] = codeBlocksOf('docs/library.md', 'js');
      expect(example).to.include('127.0.0.1:50051');
      const claims = [...example.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, claim]) => claim);
      const stdout = expectSuccess(await runModule(example.replaceAll('127.0.0.1:50051', served.address)));
      expect(stdout.trim().split('\n')).to.deep.equal(claims);
    } finally {
      await served.close();
      coordinator.close();
    }
  });
});
