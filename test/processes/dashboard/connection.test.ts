import { expect } from 'chai';
import mqtt from 'mqtt';
import { connectMaster } from '../../../src/cluster/client/master-client.js';
import { caughtUp, LAPTOP, launchFirefox, newPage, openPage, PATIENCE_MS } from '../../support/browser.js';
import { dashboardSuite } from '../../support/dashboard.js';
import { startNginx } from '../../support/nginx.js';
import { waitFor } from '../../support/wait.js';

const SWING = { maxTime: 0, pendulums: [{ angle: 0.5 }] };

describe("the dashboard's connection", () => {
  const suite = dashboardSuite();
  const { call, stateWhen, shown, open, itQuietly } = suite;
  const clockRuns = (page) => waitFor(async () => parseFloat(await page.textContent('#clock')) > 0.3, 'the clock');

  async function whileFrozen(appName, work) {
    const pid = await suite.cluster.pidOf(appName);
    process.kill(pid, 'SIGSTOP');
    await work().finally(() => process.kill(pid, 'SIGCONT'));
  }

  itQuietly('serves ten tabs of one browser', async () => {
    await suite.create(SWING);
    const context = await suite.browser.newContext({ viewport: { width: 700, height: 600 } });
    const tabs = [];
    for (let count = 0; count < 10; count++)
      tabs.push(await openPage(context, `${suite.origin}/?simulation=${suite.simulation}`, suite.problems));
    await tabs[2].click('#step');
    await stateWhen(({ tick }) => tick === 1);
    for (const tab of tabs) await tab.locator('#clock', { hasText: '0.017 s' }).waitFor();
  });

  itQuietly('says so when the gateway is frozen, and heals', async () => {
    await open(SWING);
    await whileFrozen('pendulum-gateway', () => shown('#outage', 'the gateway does not answer'));
    await shown('#connection', 'Live');
  });

  itQuietly('streams through nginx, which is kept from cutting an idle stream', async function () {
    await suite.create(SWING);
    const nginx = await startNginx(this, suite.origin);
    try {
      const request = JSON.stringify({ simulation: suite.simulation, rate: 0.01 });
      const reader = (
        await fetch(`${nginx.origin}/api/WatchState?request=${encodeURIComponent(request)}`)
      ).body.getReader();
      const page = await openPage(suite.browser, `${nginx.origin}/?simulation=${suite.simulation}`, suite.problems);
      await page.click('#play');
      await clockRuns(page);
      await page.close();
      let text = '';
      while (!text.includes('\n: ')) text += Buffer.from((await reader.read()).value).toString();
      expect(text).to.match(/^data: .*\n\n: idle/);
      await reader.cancel();
    } finally {
      await nginx.stop();
    }
  });

  it('works in Firefox', async function () {
    await suite.create(SWING);
    const browser = await launchFirefox(this);
    try {
      const page = await browser.newPage();
      page.setDefaultTimeout(PATIENCE_MS);
      await page.setViewport(LAPTOP.viewport);
      await page.goto(`${suite.origin}/?simulation=${suite.simulation}`);
      await caughtUp(page);
      await page.click('#field-length', { count: 3 });
      await page.keyboard.type('1 m');
      await page.click('#add-link');
      await stateWhen(({ pendulums }) => pendulums[1]?.length === 100);
      await page.keyboard.press(' ');
      await page.waitForFunction("parseFloat(document.querySelector('#clock').textContent) > 0.3");
      await page.keyboard.press('z');
      await stateWhen(({ pendulumCount }) => pendulumCount === 1);
    } finally {
      await browser.close();
    }
  });

  itQuietly("shows a controller's timing", async () => {
    const page = await open({ ...SWING, control: { rate: 20, lockstep: true } });
    expect(await page.isVisible('#loop-card')).to.equal(false);
    const master = connectMaster(suite.cluster.masterAddress);
    const stream = await master.control({ simulation: suite.simulation });
    await call('Start');
    for await (const { sample } of stream) {
      stream.send({ sample });
      if (sample === 4) stream.close();
    }
    master.close();
    await shown('#loop-card', /Samples6.*20 Hz, in lockstep/);
  });

  itQuietly('drops an old emergency stop from the card, and tells an ack that was given up on', async () => {
    const page = await open({ ...SWING, participants: ['door'], ackTimeoutSeconds: 0.3 });
    await call('Start', { manual: true });
    const device = await mqtt.connectAsync(suite.cluster.mqttUrl);
    await device.publishAsync(`pendulum/sim/${suite.simulation}/collision/stop`, '{}', { qos: 1 });
    await device.endAsync();
    await shown('#remark', 'Paused');
    await call('Resume');
    await shown('#interlock .interlock-ack', /doorno ack/);
    await call('Release', { stopId: (await call('GetState')).state.lastStop.stopId });
    await call('Resume');
    await shown('#interlock .interlock-ack', /doornot awaited/);
    await call('Reset');
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 1 });
    await shown('#clock', '1.000');
    expect(await page.textContent('#interlock')).not.to.include('emergency');
  });

  itQuietly('raises an emergency stop that only its Release, confirmed, and then Start end', async () => {
    const page = await open(SWING);
    const stateNow = async () => (await call('GetState')).state;
    await page.click('#step');
    await shown('#clock', '0.017');
    await page.click('#emergency-stop');
    await shown('#emergency', /Emergency stop.*from “dashboard”/s);
    await page.keyboard.press('Space');
    await shown('#notices', 'The emergency stop holds');
    await page.click('#reset');
    await shown('#clock', '0.000');
    await page.click('#release');
    await page.keyboard.press('Enter');
    expect(await stateNow()).to.include({ emergency: 'held' });

    // A further stop takes the question away.
    await page.click('#release');
    await call('EmergencyStop', { source: '<b>arm</b>' });
    await page.locator('#release-dialog').waitFor({ state: 'hidden' });
    await shown('#emergency', 'from “<b>arm</b>”');
    await page.click('#release');
    await page.click('#confirm-release');
    await shown('#emergency', 'Emergency stop released');
    expect(await stateNow()).to.include({ phase: 'stopped', emergency: 'released' });
    await page.click('#play');
    await page.locator('#emergency').waitFor({ state: 'hidden' });
    await shown('#phase', 'running');
  });

  itQuietly('misses no ack for the restart of a stop that was cut short', async () => {
    const page = await open({ pauseSeconds: 600, pendulums: [{ angle: -0.2 }, { pivotX: 5 }] });
    await call('Start');
    await shown('#phase', 'stopped');
    await call('Stop');
    await shown('#interlock', 'not awaited');
    expect(await page.textContent('#interlock')).not.to.include('no ack');
  });

  itQuietly('names a dead instance plainly', async () => {
    const page = await open(SWING);
    await suite.cluster.pm2('stop', 'pendulum-1');
    await shown('#remark', 'instance 1 does not answer');
    expect(await page.textContent('main')).not.to.match(/ECONN|127\.0\.0\.1/);
    await suite.cluster.pm2('start', 'pendulum-1');
  });

  describe('for a class', () => {
    async function linkFrom(page) {
      await page.click('#share');
      await page.locator('#share-link').waitFor();
      return page.inputValue('#share-link');
    }

    itQuietly('never moves a student to another simulation', async () => {
      const link = await linkFrom(await open(SWING));
      const student = (suite.page = await newPage(suite.browser));
      for (const cut of [link.slice(0, -9), link.replace(/#.*/, '')]) {
        await student.goto(cut);
        await shown('#outage', 'damaged or cut short');
        expect([student.url(), await student.isDisabled('#add')]).to.eql([cut, true]);
      }

      await suite.cluster.pm2('stop', 'pendulum-master');
      await student.goto(link);
      await shown('#outage', 'master');
      await suite.cluster.pm2('start', 'pendulum-master');
      await shown('#connection', 'Live');
      const copyOf = () => new URL(student.url()).searchParams.get('simulation');
      const copy = copyOf();
      await student.reload();
      await shown('#connection', 'Live');
      expect(copyOf())
        .to.equal(copy)
        .and.match(/^shared-/);

      await call('DeleteSimulation', { simulation: copy });
      await shown('#outage', `There is no simulation “${copy}”`);
      await student.keyboard.press('a');
      await student.click('#new-copy');
      await shown('#connection', 'Live');
      expect(copyOf()).not.to.equal(copy);
      expect((await call('GetState', { simulation: 'default' })).state.pendulumCount).to.equal(0);
    });

    itQuietly('makes, copies and deletes several simulations, and gives the age of shared ones', async () => {
      const page = await open(SWING);
      await call('CreateSimulation', {
        simulation: `shared-${Math.floor(Date.now() / 1000 - 3 * 86_400).toString(36)}-old`,
      });
      await page.click('#manage');
      await shown('#simulation-rows', '3 days old');
      await page.fill('#new-name', 'group');
      await page.fill('#new-count', '3');
      await page.click('#copy-simulations');
      await shown('#simulations-outcome', 'Made 3 simulations.');
      expect((await call('GetState', { simulation: 'group-3' })).state.pendulumCount).to.equal(1);
      await page.click('#create-simulations');
      await shown('#simulations-outcome', /Made 0 simulations\. Not “group-1”: .* exists/);
      await page.click('#tick-shared');
      await page.check('[value=group-2]');
      await page.click('#delete-simulations');
      await page.click('#delete-simulations');
      await shown('#simulations-outcome', 'Deleted');
      const names = await page.locator('#simulation-rows button').allTextContents();
      expect(names.filter((name) => /^(group|shared)/.test(name))).to.eql(['group-1', 'group-3']);
    });
  });
});
