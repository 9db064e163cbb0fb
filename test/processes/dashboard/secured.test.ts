import { expect } from 'chai';
import { LAPTOP, launchBrowser, newPage } from '../../support/browser.js';
import { startCluster } from '../../support/cluster.js';
import { connectMaster } from '../../../src/cluster/client/master-client.js';
import { CLUSTER_TOKEN, WRONG_TOKEN } from '../../support/secure-cluster.js';
import { waitFor } from '../../support/wait.js';

const SWING = { maxTime: 0, pendulums: [{ angle: 0.5 }] };
const shown = (page, selector, hasText?) => page.locator(selector, { hasText }).first().waitFor();

describe('the dashboard of a secured cluster', () => {
  let browser, cluster, master, origin;

  before(async function () {
    browser = await launchBrowser(this);
    cluster = await startCluster({ PENDULUM_INSTANCES: '1', PENDULUM_TOKEN: CLUSTER_TOKEN });
    master = connectMaster(cluster.masterAddress, { token: CLUSTER_TOKEN });
    origin = `http://127.0.0.1:${cluster.settings.httpPort}`;
    await master.call('CreateSimulation', { simulation: 'class', scenario: SWING });
  });
  after(async () => {
    master?.close();
    await browser?.close();
    await cluster?.stop();
  });

  async function signedIn(token, query = '') {
    const page = await newPage(browser, LAPTOP);
    await page.goto(origin + query);
    await page.fill('#token', WRONG_TOKEN);
    await page.press('#token', 'Enter');
    await shown(page, '#sign-in-problem', 'the token is not valid');
    await page.fill('#token', token);
    await page.press('#token', 'Enter');
    await shown(page, '#connection', 'Live');
    return page;
  }

  it('is read-only for such a token, blames the right daemon, and stops asking after a revoke', async () => {
    const { token } = await master.call('CreateToken', { simulation: 'class', name: 'viewer', access: 'read' });
    const page = await signedIn(token);
    for (const id of ['play', 'add', 'remove', 'examples', 'policy', 'field-angle', 'share', 'manage', 'new'])
      expect(await page.isDisabled(`#${id}`), id).to.equal(true);
    await page.keyboard.press('Space');
    await shown(page, '#notices', /^This page is read-only/);

    await cluster.pm2('stop', 'pendulum-master');
    for (const selector of ['#outage', '#daemons-problem']) await shown(page, selector, 'master');
    // Before the page loads, since this clock cannot clear a timer that the real one has set.
    await page.clock.install();
    await page.goto(origin);
    await shown(page, '#outage', 'master');
    await cluster.pm2('start', 'pendulum-master');
    await shown(page, '#connection', 'Live');
    expect(await page.inputValue('#simulation')).to.equal('class');

    await waitFor(() => master.call('RevokeToken', { simulation: 'class', name: 'viewer' }), 'the revoke');
    await shown(page, '#sign-in', 'revoked');
    let requests = [];
    page.on('request', (request) => requests.push(request.url()));
    // What was on its way at the revoke may still end in one more request.
    await waitFor(async () => {
      requests = [];
      await page.clock.runFor(20_000);
      expect(requests).to.eql([]);
      return true;
    }, '20 s without a request');
    await page.close();
  });

  it('gives each student of a class link one bounded copy, and no other', async () => {
    const instructor = await signedIn(CLUSTER_TOKEN, '/?simulation=class');
    await instructor.click('#share');
    await shown(instructor, '#share-promise', 'one copy');
    const link = await instructor.inputValue('#share-link');
    expect(link).not.to.include(CLUSTER_TOKEN);
    await instructor.goto(link);
    await shown(instructor, '#simulation', 'shared-');
    await instructor.goto(`${origin}/?simulation=class`);
    await shown(instructor, '#manage:enabled');
    await instructor.close();

    const [oneBrowser, otherBrowser] = await Promise.all([browser.newContext(LAPTOP), browser.newContext(LAPTOP)]);
    const opened = async (context) => {
      const page = await newPage(context);
      await page.goto(link);
      await shown(page, '#connection', 'Live');
      return { page, simulation: await page.inputValue('#simulation') };
    };
    const [first, other] = await Promise.all([opened(oneBrowser), opened(otherBrowser)]);
    expect([(await opened(oneBrowser)).simulation, other.simulation === first.simulation]).to.eql([
      first.simulation,
      false,
    ]);
    await first.page.click('#add');
    await shown(first.page, '#tally', '2 pendulums');
    expect(await first.page.locator('#simulation option').allTextContents()).to.eql([first.simulation]);

    const tokens = [await first.page.evaluate(() => sessionStorage.getItem('pendulum-token')), link.split('.').at(-1)];
    const [student, holder] = tokens.map((token) => connectMaster(cluster.masterAddress, { token }));
    const codeOf = (reply) =>
      reply.then(
        () => 'accepted',
        ({ code }) => code,
      );
    const crowd = { onCollision: 'pass-through', pendulums: Array(2001).fill({}) };
    expect([
      await codeOf(student.call('GetState', { simulation: other.simulation })),
      await codeOf(student.call('ClaimCopy', { simulation: first.simulation })),
      await codeOf(holder.call('GetState', { simulation: first.simulation })),
      await codeOf(holder.call('ClaimCopy', { simulation: 'class' })),
      await codeOf(student.call('LoadScenario', { simulation: first.simulation, scenario: crowd })),
    ]).to.eql([...Array(4).fill('PERMISSION_DENIED'), 'RESOURCE_EXHAUSTED']);
    for (const client of [student, holder]) client.close();

    const secondTab = await opened(oneBrowser);
    await first.page.click('#sign-out');
    for (const { page } of [first, secondTab]) await shown(page, '#sign-in');
    expect((await opened(oneBrowser)).simulation).not.to.equal(first.simulation);

    await master.call('DeleteSimulation', { simulation: other.simulation });
    await shown(other.page, '#outage', 'Your copy has been deleted');
    await other.page.click('#new-copy');
    await shown(other.page, '#connection', 'Live');
  });
});
