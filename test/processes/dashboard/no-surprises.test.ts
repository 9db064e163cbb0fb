import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { dashboardSuite } from '../../support/dashboard.js';
import { waitFor } from '../../support/wait.js';

const ONE = { maxTime: 0, pendulums: [{ angle: 0.3 }] };
const ROW = { maxTime: 0, onCollision: 'bounce', pendulums: [{ angle: 0.3 }, { pivotX: 90 }, { pivotX: 180 }] };

describe('an editor that does not surprise', () => {
  const suite = dashboardSuite();
  const { call, stateWhen, scenarioWhen, shown, open, type, advance, itQuietly } = suite;
  const stateNow = async () => (await call('GetState')).state;
  const backAt = ({ stateHash }) => stateWhen((state) => state.stateHash === stateHash);
  /** Edits are made in turn, so whatever came before this one is done too. */
  const settle = async (maxTime) => {
    await suite.page.locator('#rules').evaluate((details) => (details.open = true));
    await type('maxTime', String(maxTime));
    await suite.page.locator('#field-maxTime').blur();
    return stateWhen((state) => state.maxTime === maxTime);
  };

  itQuietly('restarts the swing at a new length, and tells every viewer of any other edit', async () => {
    const page = await open(ONE);
    await advance(0.3);
    await page.press('#field-angle', 'Enter');
    expect(await settle(100)).not.to.have.property('editedAt');
    await type('angle', '90 deg');
    await stateWhen(({ pendulums }) => pendulums[0].angle > 1.5);
    await advance(0.3);
    await type('length', '1 m');
    await stateWhen(({ pendulums }) => pendulums[0].length === 100);
    await advance(5);
    await shown('#period-readout', /2\.36(78|8)/);

    await call('Reset');
    await call('Start');
    await stateWhen(({ time }) => time > 0.2);
    await type('gravity', '1.62');
    await shown('#edited-run', 'not what the boxes say');
    await page.reload();
    const { timeline } = await stateNow();
    await page.click('#restart-run');
    const restarted = await stateWhen((state) => state.timeline > timeline && state.isRunning);
    expect(restarted).not.to.have.property('editedAt');
    await page.locator('#edited-run').waitFor({ state: 'hidden' });
    await call('Stop');
  });

  itQuietly('starts nothing for devices, and takes no double click for a release', async () => {
    const page = await open({ ...ONE, participants: ['door'] });
    await call('Start');
    await stateWhen(({ time }) => time > 0.1);
    await type('length', '70');
    await shown('#restart-run', 'wait for Start');
    await page.click('#undo');
    await shown('#notices', 'Pause first');
    await page.click('#restart-run');
    await stateWhen(({ time }) => time === 0);
    expect((await settle(50)).isRunning).to.equal(false);

    await call('LoadScenario', { scenario: ONE });
    await call('Start');
    await stateWhen(({ time }) => time > 0.1);
    await page.click('#emergency-stop');
    // Wherever the layout puts the answer, the second click finds it.
    await page.locator('#confirm-release').evaluate((button) => (button.style.cssText = 'position: fixed; inset: 0'));
    await page.dblclick('#release');
    await page.keyboard.press('r');
    await page.keyboard.press('Escape');
    expect((await settle(60)).time).to.be.above(0);
    await type('mass', '2');
    await page.click('#restart-run');
    await stateWhen(({ time }) => time === 0);
    await page.click('#undo');
    await stateWhen(({ time }) => time > 0);
    expect((await settle(70)).emergency).to.equal('held');
  });

  itQuietly('undoes a removal, “Run for” and the reset key with the run, but no load from elsewhere', async () => {
    const page = await open({ ...ROW, maxTime: 2 });
    const swinging = await advance(0.4);
    await page.dblclick('#remove');
    await settle(3);
    const later = await advance(2.1);
    expect(later.pendulumCount).to.equal(2);
    await page.keyboard.press('r');
    await stateWhen(({ time }) => time === 0);
    await page.keyboard.press('z');
    await backAt(later);
    await page.click('#undo');
    await stateWhen(({ maxTime, time }) => maxTime === 2 && time === 0.4);
    await page.click('#undo');
    expect(await backAt(swinging)).not.to.have.property('editedAt');
    for (let step = 0; step < 2; step++) await page.click('#redo');
    await backAt(later);

    await call('LoadScenario', { scenario: ONE });
    await page.click('#undo');
    await shown('#notices', 'changed elsewhere');
    await shown('#undo:disabled');
    expect((await stateNow()).pendulumCount).to.equal(1);
  });

  itQuietly('says when a run is no longer kept, and then gives the scene', async () => {
    const page = await open(ROW);
    await advance(1);
    await page.click('#remove');
    await shown('#tally', '2 pendulums');
    for (const { name } of (await call('ListCheckpoints')).checkpoints) await call('DeleteCheckpoint', { name });
    await page.click('#undo');
    await shown('#notices', 'cannot bring that run back');
    expect(await stateNow()).to.include({ time: 1, pendulumCount: 2 });
    await page.click('#undo');
    await stateWhen(({ time, pendulumCount }) => time === 0 && pendulumCount === 3);
  });

  itQuietly('edits no present from the past, pauses on going back, and leaves letters to a list', async () => {
    const page = await open(ONE);
    await advance(3);
    await call('Stop');
    await call('Start');
    await page.focus('#pendulum');
    for (const key of 'rac') await page.keyboard.press(key);
    await page.press('#timeline-track', 'ArrowLeft');
    await type('mass', '2');
    await shown('#problem-mass', 'You are looking at');
    await page.click('#rewind');
    const { time } = await stateWhen(({ timeline, isPaused }) => timeline > 0 && isPaused);
    await shown('#phase', 'paused');
    await page.press('#field-mass', 'Enter');
    await scenarioWhen(({ pendulums }) => pendulums[0].mass === 2);
    expect(await stateNow()).to.include({ time, pendulumCount: 1, onCollision: 'stop-and-resume' });
    expect(time).to.be.above(1.9);
  });

  itQuietly('starts and saves once for a double click, and gives the past’s values under the boxes', async () => {
    const page = await open(ONE);
    let downloadCount = 0;
    page.on('download', () => downloadCount++);
    await page.dblclick('#save');
    await page.dblclick('#play');
    expect((await settle(100)).phase).to.equal('running');
    await stateWhen(({ time }) => time > 0.3);
    await call('Pause');
    await suite.shownAsItStands();
    await page.press('#timeline-track', 'Home');
    await page.press('#timeline-track', 'Shift+ArrowRight');
    // 0.3 cos(ωt) rad at 0.1 s, with ω = 4.4 /s.
    await shown('#now-angle', /^then 15\.5/);
    expect(await waitFor(() => downloadCount, 'the download')).to.equal(1);
  });

  itQuietly('undoes the Reset button, and “Run again”', async () => {
    const page = await open({ ...ONE, maxTime: 1 });
    const finished = await advance(1);
    for (const button of ['#reset', '#play']) {
      await shown('#play', 'Run again');
      const { timeline } = await stateNow();
      await page.click(button);
      await stateWhen((state) => state.timeline !== timeline);
      await page.click('#undo');
      await backAt(finished);
      await suite.shownAsItStands();
    }
  });

  itQuietly('keeps the run for Undo over a network that takes a second to answer', async () => {
    const page = await open(ONE);
    const swinging = await advance(1);
    await page.route('**/api/*', async (route) => {
      await delay(1000);
      await route.continue();
    });
    await page.click('#reset');
    await stateWhen(({ time }) => time === 0);
    await page.unrouteAll({ behavior: 'wait' });
    await page.click('#undo');
    await backAt(swinging);
  });

  itQuietly('resets past an edit that waits behind a stuck step', async () => {
    const pendulums = [{ angle: -0.2 }, { pivotX: 5 }];
    const page = await open({ participants: ['door'], ackTimeoutSeconds: 0, pendulums });
    await call('Start', { manual: true });
    const stuck = Promise.allSettled([call('AdvanceTime', { seconds: 5 })]);
    await shown('#remark', 'door');
    const { timeline } = await stateNow();
    await type('mass', '2');
    await page.click('#reset');
    await stateWhen((state) => state.timeline > timeline);
    await stuck;
  });

  itQuietly('starts no mode for devices, and promises a student no Undo', async () => {
    const page = await open({ ...ONE, participants: ['door'] });
    await page.click('#tools');
    await page.click('#tool-modes');
    await page.click('#mode-list button');
    await shown('#notices', 'waits for Start');
    expect((await stateNow()).isRunning).to.equal(false);

    await advance(0.5);
    await page.click('#switch-view');
    await page.keyboard.press('r');
    await stateWhen(({ time }) => time === 0);
    expect(await page.textContent('#notices')).not.to.include('Undo');
  });

  itQuietly('ticks no class link, deletes on no double click, and blames a frozen master', async () => {
    const page = await open(ONE);
    const [copy, link] = ['shared-abcdef-1x', 'shared-abcdef-handout1x'];
    for (const simulation of [copy, link]) await call('CreateSimulation', { simulation });
    await page.click('#manage');
    await page.click('#tick-shared');
    await page.dblclick('#delete-simulations');
    await shown('#delete-simulations', 'Delete 1 simulation for good?');
    await page.click('#delete-simulations');
    await shown('#simulations-outcome', 'Deleted 1');
    const names = (await call('ListSimulations', { simulation: undefined })).simulations.map((each) => each.simulation);
    expect(names).to.include(link).and.not.include(copy);

    const pid = await suite.cluster.pidOf('pendulum-master');
    process.kill(pid, 'SIGSTOP');
    try {
      await shown('#outage-text', 'the master');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
  });
});
