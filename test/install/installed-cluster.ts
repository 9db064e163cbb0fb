import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { prepareCluster } from '../support/cluster.js';
import { colouredPixelCountOf } from '../support/figures.js';
import { isListening } from '../support/ports.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { waitFor } from '../support/wait.js';

const PACKAGE = 'node_modules/pendulum-cluster';
const EXAMPLE = `${PACKAGE}/examples/two-pendulums.yaml`;

/** The tests of a cluster, and of the commands that need none, as installed in `folderOf()`, on the Node at `nodePath`. */
export function itRunsACluster(folderOf, nodePath, overrides = {}) {
  let cluster, installed;

  beforeEach(async () => {
    cluster = await prepareCluster(overrides);
    const env = { ...cluster.env, PATH: [dirname(nodePath), cluster.env.PATH].join(delimiter) };
    installed = (name, ...args) =>
      runProgram(join(folderOf(), 'node_modules/.bin', name), args, { cwd: folderOf(), env });
  });
  afterEach(() => cluster.stop());

  async function expectToServe(grpcurl) {
    const { masterAddress, gatewayUrl } = cluster.settings;
    const run = async (...args) =>
      JSON.parse(expectSuccess(await installed('pendulum', 'run', EXAMPLE, '--json', ...args)));
    const { stateHash, pendulums } = await run();
    expect(await run('--server', masterAddress)).to.deep.include({ stateHash, pendulums });

    const page = await (await fetch(gatewayUrl)).text();
    const assets = [...page.matchAll(/(?:src|href)="([^"]+\.(?:js|css))"/g)].map(([, path]) => path);
    expect(assets).to.have.lengthOf.at.least(2);
    for (const path of assets) expect((await fetch(new URL(path, gatewayUrl))).status, path).to.equal(200);

    const reflected = await runProgram(grpcurl, [
      '-plaintext',
      masterAddress,
      'pendulum.v1.SimulationService/GetState',
    ]);
    expect(expectSuccess(reflected)).to.include('"stateHash"');
    expect(expectSuccess(await installed('pendulum', 'logs', 'master'))).to.include('pendulum-master started');
  }

  async function expectToGoDown() {
    expectSuccess(await installed('pendulum', 'down'));
    expect(await isListening(cluster.settings.port)).to.equal(false);
    const { code, stderr } = await installed('pendulum', 'state');
    expect(code).to.equal(1);
    expect(stderr).to.include('pendulum up');
  }

  it('runs a double pendulum, fits a recording and draws a PNG, with no cluster', async () => {
    const figure = ['--figure', 'double.png'];
    const ran = await installed('pendulum', 'run', `${PACKAGE}/examples/double-pendulum.yaml`, ...figure);
    expect(expectSuccess(ran) + ran.stderr).to.include('6 expectations passed');
    expect(colouredPixelCountOf(readFileSync(join(folderOf(), 'double.png')))).to.be.above(5000);
    const fit = await installed('pendulum', 'fit', `${PACKAGE}/examples/lab/recording.csv`, '--json');
    expect(JSON.parse(expectSuccess(fit)).parameters.length.value).to.be.closeTo(62, 0.02);
  });

  it('comes up, runs a scenario, serves the dashboard and reflection, and goes down', async function () {
    const grpcurl = requireProgram(this, 'grpcurl');
    expectSuccess(await installed('pendulum', 'up'));
    await expectToServe(grpcurl);
    await expectToGoDown();
  });

  it('does the same after `pm2 start` on the installed ecosystem file', async function () {
    const grpcurl = requireProgram(this, 'grpcurl');
    expect((await installed('pm2', 'start', `${PACKAGE}/ecosystem.config.js`)).code).to.equal(0);
    await waitFor(async () => (await installed('pendulum', 'status')).code === 0, 'a healthy cluster');
    await expectToServe(grpcurl);
    await expectToGoDown();
  });
}
