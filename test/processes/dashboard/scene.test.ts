import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'node:child_process';
import { expect } from 'chai';
import { connectMaster } from '../../../src/cluster/client/master-client.js';
import { parseScenario } from '../../../src/core/scenario/file/scenario-file.js';
import { caughtUp, drag, findBob, findPivotAbove, PHONE } from '../../support/browser.js';
import { projectRoot } from '../../support/cluster.js';
import { dashboardSuite } from '../../support/dashboard.js';
import { waitFor } from '../../support/wait.js';

const example = (name) => parseScenario(readFileSync(join(projectRoot, 'examples', name))).scenario;

describe('the scene as an instrument', () => {
  const suite = dashboardSuite();
  const { call, stateWhen, scenarioWhen, shown, open, itQuietly } = suite;
  const bobOf = (id) => waitFor(() => findBob(suite.page, id), 'the bob');
  const useTool = async (name) => {
    await suite.page.click('#tools');
    await suite.page.click(`#tool-${name}`);
  };

  itQuietly('sets a start by the nearest turn', async () => {
    const page = await open({ pendulums: [{ angle: Math.PI }] });
    const bob = await bobOf(0);
    await drag(page, bob, { x: bob.x - 20, y: bob.y });
    const { pendulums } = await scenarioWhen(({ pendulums }) => pendulums[0].angle !== Math.PI);
    expect(pendulums[0].angle).to.be.within(Math.PI, Math.PI + 0.3);
  });

  /** Drags a pole that a controller holds. Resolves to whether it stands 2.5 s later, and had every command in time. */
  async function pushPole(lockstep, timeScale) {
    const lqr = example('lqr/scenario.yaml');
    const pendulums = [{ ...lqr.pendulums[0], angle: Math.PI, radius: 3 }];
    const page = await open({ ...lqr, maxTime: 0, control: { rate: 100, lockstep }, pendulums });
    const [{ scenario }, { simulation, cluster }] = [await call('GetScenario'), suite];
    const script = join(projectRoot, 'examples/lqr/over-grpc.js');
    const server = `127.0.0.1:${cluster.settings.port}`;
    const controller = spawn(process.execPath, [script, '--server', server, '--simulation', simulation]);
    const master = connectMaster(cluster.masterAddress);
    const leanOf = ({ pendulums }) => Math.abs(pendulums[0].angle - Math.PI);
    try {
      await waitFor(async () => (await call('GetLoopStats')).controllers > 0, 'the controller');
      // Until the push it crawls, so that the bob is still where it was found.
      await call('Start', { timeScale: 0.02 });
      await shown('#phase', 'running');
      const bob = await bobOf(0);
      await drag(page, bob, { x: bob.x - 30, y: bob.y });
      const { event } = await waitFor(
        async () => (await call('ListEvents')).events.find(({ kind }) => kind === 'push'),
        'the push',
      );
      await call('SetTimeScale', { timeScale });
      const hasPassed = async () => (await call('GetState')).state.time > event.time + 2.5;
      await waitFor(hasPassed, 'the time to right it', 200_000);
      const [{ state }, { missedSamples, lateSamples }] = [await call('GetState'), await call('GetLoopStats')];
      await call('Stop');
      const leansRad = [];
      const past = master.watch('GetTrajectory', { simulation, fromTime: event.time }, new AbortController().signal);
      for await (const moment of past) leansRad.push(leanOf(moment));
      expect(Math.max(...leansRad)).to.be.above(0.005);
      expect((await call('GetScenario')).scenario).to.eql(scenario);
      return {
        isRighted: event.push.angularVelocity > 0.1 && state.collisionCount === 0 && leanOf(state) < 0.02,
        wasInTime: missedSamples + lateSamples === 0,
      };
    } finally {
      controller.kill();
      master.close();
      await page.close();
    }
  }

  itQuietly('pushes a pole that a controller then rights, in lockstep', async () => {
    expect(await pushPole(true, 4)).to.include({ isRighted: true });
  });

  itQuietly('pushes a pole that a controller then rights, in real time', async function () {
    this.timeout(600_000);
    let outcome;
    // A busy machine costs the controller its deadlines, and a fall then says nothing of the push.
    for (const timeScale of [0.5, 0.1, 0.02]) {
      outcome = await pushPole(false, timeScale);
      if (outcome.isRighted || outcome.wasInTime) break;
    }
    expect(outcome).to.include({ isRighted: true });
  });

  itQuietly('pushes a heavy rod by its middle, says that a standing run has taken it, and undoes it', async () => {
    const page = await open({ maxTime: 0, pendulums: [{ rodMass: 1, length: 100, radius: 4 }] });
    await call('Start', { manual: true });
    const { state: before } = await call('AdvanceTime', { seconds: 1 });
    await shown('#clock', '1.000');
    const bob = await bobOf(0);
    await drag(page, { x: bob.x, y: bob.y - 80 }, { x: bob.x + 40, y: bob.y - 80 });
    await shown('#notices', 'Pushed');
    await call('AdvanceTime', { seconds: 0.1 });
    await stateWhen(({ pendulums }) => pendulums[0].angle > 0);
    await page.click('#undo');
    await stateWhen(({ stateHash }) => stateHash === before.stateHash);
    expect((await call('AdvanceTime', { seconds: 0.1 })).state.pendulums[0].angle).to.equal(0);
  });

  itQuietly('tells of a wait only once it lasts', async () => {
    const page = await open(example('lqr/scenario.yaml'));
    // With no jump, which would time out a call that is on its way.
    await page.clock.setFixedTime(0);
    await page.clock.pauseAt(0);
    await call('Start');
    await stateWhen(({ waitingFor }) => waitingFor.length > 0);
    await shown('#phase', 'running');
    expect(await page.textContent('#remark')).to.equal('');
    await page.clock.resume();
    await shown('#remark', 'Waiting for a command');
  });

  itQuietly('keeps its size and Space under all four tools, and measures a rod exactly', async () => {
    const page = await open(
      { maxTime: 0, pendulums: [{ length: 80, radius: 4 }] },
      { viewport: { width: 1280, height: 800 } },
    );
    for (const name of ['modes', 'stopwatch', 'ruler']) await useTool(name);
    await caughtUp(page);
    // Laid anew, it is where this test expects it.
    for (let press = 0; press < 2; press++) await useTool('ruler');
    await caughtUp(page);
    const { x, y, width, height } = await page.locator('#scene').boundingBox();
    expect(height).to.be.at.least(300);
    const bob = await bobOf(0);
    const pivot = await findPivotAbove(page, bob);
    await drag(page, { x: x + 0.2 * width, y: y + 0.3 * height }, { x: pivot.x + 4, y: pivot.y + 3 });
    await drag(page, { x: x + 0.2 * width, y: y + 0.7 * height }, { x: bob.x - 4, y: bob.y - 3 });
    await shown('#ruler-reading', /^80\.0 cm/);
    await useTool('arrows');
    await page.keyboard.press('Space');
    await stateWhen(({ isRunning }) => isRunning);

    // It comes along to a smaller scene.
    await call('LoadScenario', { scenario: { pendulums: [{ length: 5, radius: 0.2 }] } });
    await waitFor(async () => parseFloat(await page.textContent('#ruler-reading')) < 10, 'a shorter ruler');
  });

  itQuietly('starts in a normal mode, as one step to undo', async () => {
    const page = await open({ maxTime: 0, pendulums: [{ angle: 2 }, { parent: 0, angle: 2 }] });
    const { scenario } = await call('GetScenario');
    await useTool('modes');
    await page.click('#mode-list >> text=1.303 Hz');
    await stateWhen(({ time }) => time > 0);
    const [upper, lower] = (await call('GetScenario')).scenario.pendulums;
    expect(lower.angle / upper.angle).to.be.closeTo(-Math.SQRT2, 1e-9);
    await page.click('#undo');
    expect(await scenarioWhen(({ pendulums }) => pendulums[0].angle === 2)).to.eql(scenario);
  });

  itQuietly('shows a student’s phone the whole scene above the tools, and each mode of a spring', async () => {
    const page = await open(example('spring-pendulum.yaml'), PHONE);
    await page.click('#switch-view');
    for (const name of ['arrows', 'modes', 'stopwatch']) await useTool(name);
    expect(await page.locator('#mode-list button').allTextContents()).to.eql(['0.5573 Hz 0→', '1.115 Hz 0↓']);
    expect((await page.locator('#scene').boundingBox()).height).to.be.at.least(300);
    expect(await page.locator('.stage').evaluate((stage) => stage.scrollHeight - stage.clientHeight)).to.equal(0);
  });

  itQuietly('gives the tension under a shaken pivot while a stepped run stands', async () => {
    await open(example('kapitza.yaml'));
    await useTool('arrows');
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 0.3 });
    await shown('#arrow-key', /velocity 0.29\d* m.*tension 6\d\d/);
  });

  itQuietly('has a stopwatch that counts nothing before its start, and no lap backwards', async () => {
    const page = await open({ maxTime: 4, pendulums: [{ angle: 0.3 }] });
    await useTool('stopwatch');
    await call('Start', { manual: true });
    for (const [seconds, clock, button] of [
      [3, '3.000', 'start'],
      [1, '4.000', 'lap'],
    ]) {
      await call('AdvanceTime', { seconds });
      await shown('#clock', clock);
      await caughtUp(page);
      await page.click(`#stopwatch-${button}`);
    }
    await shown('#stopwatch-laps', 'Laps 1.000 s');
    await page.click('#timeline-track');
    await waitFor(async () => (await page.textContent('#stopwatch-reading')) !== '1.000 s', 'the past');
    expect(await page.textContent('#stopwatch-reading')).to.equal('0.000 s');
    expect(await page.isEnabled('#stopwatch-lap')).to.equal(false);
    await page.click('#stopwatch-start');
    expect(await page.textContent('#stopwatch-laps')).to.equal('');
  });

  itQuietly('has arrows, a stopwatch and a ruler on a phone', async () => {
    const page = await open({ maxTime: 0, pendulums: [{ angle: Math.PI / 3, mass: 2 }] }, PHONE);
    for (const name of ['arrows', 'stopwatch', 'ruler']) await useTool(name);
    await shown('#arrow-key', 'tension 9.81 N');

    await call('Start', { manual: true });
    await page.click('#stopwatch-start');
    for (const [seconds, reading] of [
      [1, '1.000 s'],
      [0.5, '1.500 s'],
    ]) {
      await call('AdvanceTime', { seconds });
      await shown('#stopwatch-reading', reading);
      await page.click('#stopwatch-lap');
    }
    await shown('#stopwatch-laps', '1.000, 0.500 s, mean of 2: 0.750 s');
    await call('Reset');
    await shown('#stopwatch-start', 'Start timing');
    await shown('#stopwatch-reading', '1.500 s');

    await useTool('ruler');
    await useTool('ruler');
    await page.locator('#scene').scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page.locator('#scene').boundingBox();
    await caughtUp(page);
    const lengthCm = async () => parseFloat(await page.textContent('#ruler-reading'));
    const beforeCm = await lengthCm();
    const touch = await page.context().newCDPSession(page);
    for (const [type, share] of [['touchStart', 0.7], ['touchMove', 0.6], ['touchMove', 0.5], ['touchEnd']])
      await touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: share === undefined ? [] : [{ x: x + 0.2 * width, y: y + share * height }],
      });
    await waitFor(async () => Math.abs((await lengthCm()) - beforeCm / 2) < 0.5, 'half the length');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(PHONE.viewport.width);
  });
});
