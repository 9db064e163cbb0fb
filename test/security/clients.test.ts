import { expect } from 'chai';
import { launchBrowser, LAPTOP } from '../support/browser.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { CLUSTER_TOKEN, startSecureCluster, WRONG_TOKEN } from '../support/secure-cluster.js';

describe('clients of a cluster with TLS and tokens', () => {
  let cluster;
  before(async function () {
    cluster = await startSecureCluster(this);
  });
  after(() => cluster?.stop());

  const pendulum = (token, line) =>
    runProgram(process.execPath, ['dist/cli/main.js', ...line.split(' ')], {
      cwd: projectRoot,
      env: { ...cluster.clientEnv(token), PENDULUM_SERVER: cluster.settings.masterAddress },
    });

  it('the command makes, uses, lists and revokes a token', async () => {
    const token = expectSuccess(await pendulum(CLUSTER_TOKEN, 'tokens create ci --control')).trim();
    const [started, listed] = await Promise.all([pendulum(token, 'start --manual'), pendulum(CLUSTER_TOKEN, 'tokens')]);
    expectSuccess(started);
    expect(expectSuccess(listed))
      .to.match(/^ci +control /m)
      .and.not.include(token);
    expectSuccess(await pendulum(CLUSTER_TOKEN, 'tokens revoke ci'));
    const { code, stderr } = await pendulum(token, 'state');
    expect([code, stderr]).to.deep.equal([
      1,
      'the token is not valid: it is mistyped, revoked or from another cluster\n',
    ]);
  });

  it('status judges health with no token, and says why it shows no simulation', async () => {
    const env = { ...cluster.variables, PENDULUM_TOKEN: '', PM2_HOME: cluster.directory };
    const status = await runProgram(process.execPath, ['dist/cli/main.js', 'status', '--json'], {
      cwd: projectRoot,
      env,
    });
    const { problems, denial } = JSON.parse(status.stdout);
    expect(problems).to.deep.equal([]);
    expect(denial).to.include('a token is needed');
  });

  it('run --server gives the in-process hash', async () => {
    const run = 'run examples/two-pendulums.yaml --json';
    const results = await Promise.all(
      [run, `${run} --server ${cluster.settings.masterAddress}`].map((line) => pendulum(CLUSTER_TOKEN, line)),
    );
    const [local, remote] = results.map((result) => JSON.parse(expectSuccess(result)).stateHash);
    expect(remote).to.be.a('string').and.equal(local);
  });

  it('grpcurl takes the token from the environment, and is told when it has none', async function () {
    const call = (...flags) =>
      runProgram(
        requireProgram(this, 'grpcurl'),
        [
          '-cacert',
          cluster.variables.PENDULUM_TLS_CA,
          ...flags,
          cluster.settings.masterAddress,
          'pendulum.v1.SimulationService/GetState',
        ],
        { env: cluster.clientEnv(CLUSTER_TOKEN) },
      );
    expect(expectSuccess(await call('-expand-headers', '-H', 'authorization: Bearer ${PENDULUM_TOKEN}'))).to.include(
      'stateHash',
    );
    expect((await call()).stderr)
      .to.include('Unauthenticated')
      .and.include('a token is needed');
  });

  it('the dashboard signs in, stays live, shares no token, and asks again once it is revoked', async function () {
    const { read } = await cluster.tokensFor('class', { scenario: { pendulums: [{ angle: 0.5 }] } });
    const browser = await launchBrowser(this);
    try {
      const page = await browser.newPage({ ...LAPTOP, ignoreHTTPSErrors: true });
      const seen = [];
      page.on('request', (request) => seen.push(request.url()));
      page.on('pageerror', (error) => seen.push(`uncaught ${error.stack}`));
      const shown = (selector, hasText?) => page.locator(selector, { hasText }).first().waitFor();
      const signIn = async (token) => {
        await page.fill('#token', token);
        await page.press('#token', 'Enter');
      };
      await page.goto(cluster.settings.gatewayUrl);
      await signIn(WRONG_TOKEN);
      await shown('#sign-in-problem', 'the token is not valid');
      await signIn(` ${read} `);
      await shown('#read-only');
      await shown('#connection', 'Live');
      await shown('#daemons [data-health=healthy]');
      expect(await page.locator('#simulation option').allTextContents()).to.deep.equal(['class']);
      expect(await page.isDisabled('#play')).to.equal(true);
      await cluster.master.call('Start', { simulation: 'class' });
      await shown('#phase', 'running');

      seen.push(page.url(), JSON.stringify(await page.context().cookies()));
      expect(seen.join()).not.to.include(read).and.not.include('uncaught');

      await cluster.master.call('RevokeToken', { simulation: 'class', name: 'read' });
      await signIn(CLUSTER_TOKEN);
      await shown('#simulation:has(option:text("default"))');
      await page.click('#sign-out');
      await shown('#sign-in');
    } finally {
      await browser.close();
    }
  });
});
