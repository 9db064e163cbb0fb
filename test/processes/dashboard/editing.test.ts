import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parseScenario } from '../../../src/core/scenario/file/scenario-file.js';
import { caughtUp, drag, findBob, openPage, PHONE } from '../../support/browser.js';
import { projectRoot } from '../../support/cluster.js';
import { dashboardSuite } from '../../support/dashboard.js';
import { waitFor } from '../../support/wait.js';

const example = (name) => parseScenario(readFileSync(join(projectRoot, 'examples', name))).scenario;
const ROW = { maxTime: 0, onCollision: 'bounce', pendulums: [{ angle: 0.3 }, { pivotX: 40 }, { pivotX: 80 }] };

describe('editing on the dashboard', () => {
  const suite = dashboardSuite();
  const { call, stateWhen, scenarioWhen, shown, open, type, advance, itQuietly } = suite;
  const saved = async (page) => {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
    return readFileSync(await download.path(), 'utf8');
  };
  const openFile = (page, text) =>
    page.setInputFiles('#file', { name: 'a.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) });
  const clickTimeline = async (page, share) => {
    const { width, height } = await page.locator('#timeline-track').boundingBox();
    await page.click('#timeline-track', { position: { x: share * width, y: height / 2 } });
  };

  itQuietly('releases from rest at a typed angle, shows the live one apart, and has the period in sight', async () => {
    const page = await open(
      { maxTime: 0, pendulums: [{ length: 100, angle: 1 }] },
      { viewport: { width: 1280, height: 800 } },
    );
    await advance(0.4);
    await shown('#now-angle', 'now 22.52');
    expect(await page.inputValue('#field-angle')).to.equal('57.2958');
    await type('angle', '5 deg');
    expect((await stateWhen(({ pendulums }) => pendulums[0].angle < 0.1)).pendulums[0].angularVelocity).to.equal(0);
    for (const reset of [false, true]) {
      if (reset) await call('Reset');
      await shown('#period', '–');
      await advance(2.5);
      await shown('#period-readout', 'period 2.0070 s');
    }
    const { y, height } = await page.locator('#period-readout').boundingBox();
    expect(y + height).to.be.below(400);
  });

  itQuietly('changes only the mass, after a rewind', async () => {
    await open({ ...example('five-pendulums.yaml'), pauseSeconds: 0 });
    const { scenario: before } = await call('GetScenario');
    await advance(7);
    const { state } = await call('Rewind', { time: 5 });
    await suite.shownAsItStands();
    await type('mass', '2');
    const after = await scenarioWhen(({ pendulums }) => pendulums[0].mass === 2);
    expect(after).to.eql({ ...before, pendulums: before.pendulums.with(0, { ...before.pendulums[0], mass: 2 }) });
    expect((await call('GetState')).state.pendulums[0]).to.eql({ ...state.pendulums[0], mass: 2 });
    expect((await advance(20)).collisionCount).to.be.within(1, 4);
  });

  itQuietly('counts a typed value when another bob, Save or Share is clicked', async () => {
    const page = await open(ROW);
    const bob = await waitFor(() => findBob(page, 1), 'the bob');
    await page.fill('#field-mass', '3');
    await page.mouse.click(bob.x, bob.y);
    await scenarioWhen(({ pendulums }) => pendulums.map(({ mass }) => mass).join() === '3,1,1');
    await page.fill('#field-mass', '4');
    expect(parseScenario(await saved(page)).scenario.pendulums[1].mass).to.equal(4);
    await page.fill('#field-mass', '5');
    await page.click('#share');
    await shown('#share-loopback');
    const reader = await openPage(suite.browser, await page.inputValue('#share-link'), suite.problems);
    const simulation = new URL(reader.url()).searchParams.get('simulation');
    expect((await call('GetScenario', { simulation })).scenario.pendulums[1].mass).to.equal(5);
  });

  itQuietly('applies Enter again after a failure', async () => {
    const page = await open(ROW);
    await page.route('**/UpdateScenario', (route) => route.abort(), { times: 1 });
    await type('length', '30');
    await shown('#problem-length', 'does not answer');
    await page.press('#field-length', 'Enter');
    await stateWhen(({ pendulums }) => pendulums[0].length === 30);
  });

  itQuietly("measures a cradle's period as run does, and carries a neighbour along with a drag", async () => {
    const page = await open(example('newtons-cradle.yaml'));
    await advance(6);
    await shown('#period', '1.4410 s');
    await call('Reset');
    await suite.shownAsItStands();
    const bob = await waitFor(() => findBob(page, 3), 'the bob');
    await drag(page, bob, { x: bob.x + 150, y: bob.y - 20 });
    const { pendulums, warnings } = await stateWhen(({ pendulums }) => pendulums[3].angle > 0.1);
    expect(pendulums[4].angle).to.be.closeTo(pendulums[3].angle, 1e-6);
    expect([pendulums[2].angle, warnings]).to.eql([0, []]);
  });

  itQuietly('shows no period for beats, and follows a drive through an event', async () => {
    await open(example('beats.yaml'));
    await advance(20);
    await shown('#period-card', 'irregular: no period');
    await shown('#period', '–');
    const pendulums = [
      { damping: 8, driveFrequency: 0.3 },
      { parent: 0, damping: 8, driveTorque: 1, driveFrequency: 1 },
    ];
    await open({ maxTime: 0, pendulums, events: [{ time: 10, set: { pendulum: 1, driveFrequency: 1.1 } }] });
    await advance(30.5);
    await shown('#period-card', 'repeats after 1 drive cycle');
    await shown('#period', '0.9091 s');
    await shown('#section-chart', '1 dot');
  });

  itQuietly('shows no period that spans a stop-and-reset', async () => {
    await open({ ...example('five-pendulums.yaml'), pauseSeconds: 0 });
    await advance(3);
    await shown('#period', /^1\.38/);
    await call('AdvanceTime', { seconds: 60, untilCollision: true });
    await advance(0.9);
    await shown('#period-card', 'no whole swing yet');
  });

  itQuietly('keeps keys from loading an example or removing again, and undoes and redoes', async () => {
    const page = await open(ROW);
    await page.click('#examples');
    await page.click('[data-example=five-pendulums]');
    await shown('#tally', '5 pendulums');
    await caughtUp(page);
    for (const key of 'npft') await page.keyboard.press(key);
    await page.click('#remove');
    await shown('#tally', '4 pendulums');
    await page.keyboard.press('Space');
    expect(await stateWhen(({ isRunning }) => isRunning)).to.include({
      pendulumCount: 4,
      onCollision: 'stop-and-reset',
    });
    await page.keyboard.press('Control+z');
    await stateWhen(({ pendulumCount, isRunning }) => pendulumCount === 5 && isRunning);
    await page.click('#undo');
    await scenarioWhen(({ pendulums, onCollision }) => pendulums.length === 3 && onCollision === 'bounce');
    await page.keyboard.press('Control+Shift+z');
    await shown('#tally', '5 pendulums');
  });

  itQuietly('only looks at the past until told to go back, and can bring later edits back', async () => {
    const page = await open({ ...ROW, maxTime: 10 });
    await advance(3);
    await page.click('#add');
    await page.selectOption('#policy', 'pass-through');
    await stateWhen(({ onCollision }) => onCollision === 'pass-through');
    const finished = await advance(10);
    await shown('#play', 'Run again');
    await page.keyboard.press('.');
    await shown('#notices', 'The run is finished');
    await clickTimeline(page, 0.1);
    await shown('#phase', 'looking back');
    await waitFor(async () => !(await findBob(page, 3)), 'the later pendulum to go from the picture');
    expect((await call('GetState')).state).to.include({
      timeline: finished.timeline,
      stateHash: finished.stateHash,
      time: 10,
    });
    await page.click('#rewind');
    await stateWhen(({ time, pendulumCount }) => time < 2 && pendulumCount === 3);
    await shown('#notices', 'Undo brings them back');
    await page.click('#undo');
    await stateWhen(({ stateHash, onCollision }) => stateHash === finished.stateHash && onCollision === 'pass-through');
  });

  itQuietly("saves a file's expectations and units, and keeps its errors until a good file", async () => {
    const page = await open({});
    await page.clock.install();
    await openFile(page, 'lenght: 3');
    await shown('#notices', 'lenght');
    await page.clock.fastForward(20_000);
    expect(await page.textContent('#notices')).to.include('lenght');
    const text = '{ pendulums: [{ pivotX: -30 }, { length: 3 cm, angle: 1.25 turn }], expect: { collisionCount: 0 } }';
    await openFile(page, text);
    await shown('#tally', '2 pendulums');
    expect(await page.textContent('#notices')).to.equal('');
    await page.click('#remove');
    await shown('#tally', '1 pendulum ');
    const file = await saved(page);
    expect(file).to.include('length: 3 cm').and.include('angle: 1.25 turn');
    expect(parseScenario(file)).to.deep.include({ warnings: [], expect: parseScenario(text).expect });
  });

  itQuietly(
    'saves files that open again, after a reload too, and names the expectations that it leaves out',
    async () => {
      const page = await open({});
      const [lqr, beats] = ['lqr/scenario.yaml', 'beats.yaml'].map((name) =>
        readFileSync(join(projectRoot, 'examples', name), 'utf8'),
      );
      for (const [text, tally] of [
        [lqr, '1 pendulum '],
        [beats, '2 pendulums'],
      ]) {
        await openFile(page, text);
        await shown('#tally', tally);
        const before = await saved(page);
        await page.reload();
        await shown('#tally', tally);
        expect(await saved(page)).to.equal(before);
        expect(parseScenario(before).expect).to.deep.equal(parseScenario(text).expect);
      }
      await page.click('#remove');
      await shown('#tally', '1 pendulum ');
      expect(parseScenario(await saved(page))).not.to.have.property('expect');
      await shown('#notices', 'only as a comment: states[0], states[1]');
      await page.click('#undo');
      await shown('#tally', '2 pendulums');
      expect(parseScenario(await saved(page)).expect).to.deep.equal(parseScenario(beats).expect);
    },
  );

  itQuietly('builds a whole scene from nothing, in degrees, and takes it apart again', async () => {
    const page = await open(ROW);
    await page.click('#new');
    await page.click('#add-first');
    await shown('#tally', '1 pendulum ');
    await caughtUp(page);
    await page.selectOption('.field:has(#field-angle) select', 'deg');
    await type('angle', '30');
    for (const [kind, field, text] of [
      ['link', 'length', '0.2 m'],
      ['cart', 'cart-maxPosition', '40'],
      ['spring', 'spring-stiffness', '0.1 N/cm'],
      ['obstacle', 'obstacle-vertices', '-30,-30 -30,10'],
    ]) {
      await page.click(`#add-${kind}`);
      await shown('#pendulum', new RegExp(kind === 'link' ? 'Pendulum 1' : `${kind}-0`));
      await waitFor(
        async () => (await page.inputValue('#pendulum')).endsWith(kind === 'link' ? '1' : `${kind}-0`),
        'the new thing',
      );
      await type(field, text);
    }
    await page.click('#rules summary');
    await type('maxTime', '1.5 min');
    const { pendulums, carts, springs, obstacles } = await scenarioWhen(({ maxTime }) => maxTime === 90);
    expect(pendulums.map(({ angle, length, parent, cart }) => [angle, length, parent ?? cart])).to.eql([
      [Math.PI / 6, 50, 'cart-0'],
      [Math.PI / 6, 20, 0],
    ]);
    expect([carts[0].maxPosition, springs[0].stiffness, obstacles[0].vertices[0].x]).to.eql([40, 10, -30]);
    await page.selectOption('#pendulum', '0');
    await page.click('#remove');
    await scenarioWhen((scene) => scene.pendulums.length + scene.springs.length === 0);
    await page.click('#undo');
    await scenarioWhen(
      (scene) => JSON.stringify([scene.pendulums, scene.springs]) === JSON.stringify([pendulums, springs]),
    );
  });

  itQuietly('drags a bob by touch, shows the period on a phone, and keeps a longer rod in view', async () => {
    const page = await open({ maxTime: 0, pendulums: [{}] }, PHONE);
    const bob = await waitFor(() => findBob(page, 0), 'the bob');
    const touch = await page.context().newCDPSession(page);
    for (const [type, byPx] of [['touchStart', 0], ['touchMove', 30], ['touchMove', 80], ['touchEnd']])
      await touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: byPx === undefined ? [] : [{ x: bob.x + byPx, y: bob.y }],
      });
    await stateWhen(({ pendulums }) => pendulums[0].angle > 0.1);
    await advance(2);
    await shown('#period-readout', 'period 1.4');
    expect((await page.locator('#period-readout').boundingBox()).y).to.be.below(bob.y);
    await type('length', '3 m');
    await stateWhen(({ pendulums }) => pendulums[0].length === 300);
    await waitFor(async () => (await findBob(page, 0))?.areaPx < bob.areaPx / 4, 'a smaller bob, in view');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(PHONE.viewport.width);
  });

  itQuietly("has a driven pendulum's section, a recording over the chart, and small energies", async () => {
    const page = await open({ maxTime: 0, pendulums: [{ angle: 0.001, mass: 0.01 }] });
    await shown('.energy-potential', '2.5e−8 J');
    expect(await page.isVisible('#section-chart')).to.equal(false);
    await call('LoadScenario', { scenario: example('lab/driven.yaml') });
    await advance(30.5);
    await shown('#section-chart', '2 dots');
    const recording = readFileSync(join(projectRoot, 'examples/lab/recording.csv'), 'utf8').replace(' (deg)', '');
    await page.setInputFiles('#overlay-file', { name: 'r.csv', mimeType: 'text/csv', buffer: Buffer.from(recording) });
    await shown('#overlay-note', /r\.csv:3: .* looks like degrees.* “Unit”/);
    await page.fill('#overlay-unit', 'deg');
    await page.press('#overlay-unit', 'Enter');
    await shown('#overlay-note', 'Dots: angle of r.csv, in deg');
  });
});
