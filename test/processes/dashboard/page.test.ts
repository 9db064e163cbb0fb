import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { load as parse } from 'js-yaml';
import { drag, findBob, findPivotAbove, openPage, PHONE } from '../../support/browser.js';
import { dashboardSuite } from '../../support/dashboard.js';
import { waitFor } from '../../support/wait.js';

const PAIR = { maxTime: 0, pauseSeconds: 1, pendulums: [{ pivotX: 0 }, { pivotX: 10 }] };

describe('the dashboard, in Chromium', function () {
  const suite = dashboardSuite();
  const { call, stateWhen, shown, problems, itQuietly } = suite;
  let page;
  const open = async (...args) => (page = await suite.open(...args));

  itQuietly('drags a bob, starts, goes through stop, countdown and restart, and rewinds', async () => {
    await open({ ...PAIR, pauseSeconds: 2 });
    const bob = await waitFor(() => findBob(page, 0), 'the bob');
    await drag(page, bob, { x: bob.x - 150, y: bob.y - 30 });
    const { pendulums } = await stateWhen(({ pendulums }) => pendulums[0].angle !== 0);
    expect(pendulums[0].angle).to.be.within(-1, -0.25);
    expect(pendulums[1].angle).to.equal(0);

    // Recorded in the page, so that a slow test cannot miss a phase.
    const seen = await page.locator('#interlock').evaluateHandle((interlock) => {
      const seen = [];
      new MutationObserver(() =>
        seen.push({
          phase: interlock.dataset.phase,
          leftSeconds: parseFloat(interlock.querySelector('#countdown').textContent),
          ackCount: interlock.querySelectorAll('[data-arrived=true]').length,
        }),
      ).observe(interlock, { subtree: true, childList: true, attributes: true });
      return seen;
    });
    await page.click('#play');
    const phases = await waitFor(async () => {
      // A page that is starved through one countdown sees that of the next collision.
      let stopped = [];
      for (const each of await seen.jsonValue()) {
        if (each.phase === 'stopped' && each.leftSeconds > 0) stopped.push(each);
        if (each.phase !== 'running') continue;
        if (stopped[0]?.leftSeconds > stopped.at(-1)?.leftSeconds) return { stopped, restarted: each };
        stopped = [];
      }
    }, 'a countdown that falls, and its restart');
    expect(phases.stopped[0].ackCount).to.equal(2);
    expect(phases.stopped[0].leftSeconds).to.be.at.most(2);
    expect(phases.restarted.ackCount).to.equal(4);
    await shown('#collision-list tr', '0 · 1');
    await page.locator('#timeline-track .timeline-collision').first().waitFor();

    await page.selectOption('#policy', 'bounce');
    await stateWhen(({ phase, onCollision }) => phase === 'running' && onCollision === 'bounce');
    await page.click('#play');
    await shown('#phase', 'paused');
    const paused = await stateWhen(({ isPaused }) => isPaused);
    await page.locator('#timeline-track').scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page.locator('#timeline-track').boundingBox();
    await drag(page, { x: x + width / 2, y: y + height / 2 }, { x: x + 2, y: y + height / 2 });
    await page.click('#rewind');
    const rewound = await stateWhen(({ timeline }) => timeline > paused.timeline);
    expect(rewound.time).to.be.below(0.25);
    await shown('#tally', '· 0 collisions');
    expect(await page.textContent('#interlock')).not.to.include('collision at');
    await shown('#clock', `${rewound.time.toFixed(3)} s`);
  });

  itQuietly('moves a pivot that is dragged', async () => {
    await open({ pendulums: [{ pivotX: 0, pivotY: 50, length: 50 }] });
    const bob = await waitFor(() => findBob(page, 0), 'the bob');
    const pivot = await findPivotAbove(page, bob);
    await drag(page, pivot, { x: pivot.x + 100, y: pivot.y });
    const { pendulums } = await stateWhen(({ pendulums }) => pendulums[0].pivotX !== 0);
    expect(pendulums[0].pivotX).to.be.closeTo((100 * 50) / (bob.y - pivot.y), 0.5);
    expect(pendulums[0]).to.include({ pivotY: 50, angle: 0 });
  });

  itQuietly("reads the scenario only before and after its own edit, and follows another's", async () => {
    await open(PAIR);
    let readCount = 0;
    page.on('request', (request) => (readCount += Number(request.url().endsWith('/GetScenario'))));
    await page.click('#add');
    await shown('#tally', '3 pendulums');
    await page.locator('#undo:enabled').waitFor();

    await call('UpdateScenario', { pendulums: [{ id: 2, length: 31 }] });
    await waitFor(async () => (await page.inputValue('#field-length')) === '31', "the other's edit");
    expect(readCount).to.equal(3);
  });

  itQuietly('draws a link where its cart is, keeps it linked when dragged, and names an end stop', async () => {
    await open({
      onCollision: 'bounce',
      carts: [{ id: 'trolley', mass: 2, position: 40, velocity: 50, maxPosition: 50 }],
      pendulums: [{ cart: 'trolley' }, { parent: 0, rodMass: 0.2 }, { pivotX: -20 }],
      springs: [{ pendulum: 0, otherPendulum: 2, stiffness: 6 }],
    });
    const [upper, lower, lone] = await waitFor(async () => {
      const bobs = await Promise.all([0, 1, 2].map((id) => findBob(page, id)));
      return bobs.every(Boolean) && bobs;
    }, 'the bobs');
    expect(lower.x).to.be.closeTo(upper.x, 1);
    expect((upper.x - lone.x) / (lower.y - upper.y)).to.be.closeTo(60 / 50, 0.02);

    await drag(page, lower, { x: upper.x - 80, y: upper.y + 80 });
    const { pendulums } = await stateWhen(({ pendulums }) => pendulums[1].angle !== 0);
    expect(pendulums[1].angle).to.be.closeTo(-Math.PI / 4, 0.03);
    expect(pendulums[1]).to.include({ parent: 0, rodMass: 0.2 });

    await page.click('#mechanism summary');
    await page.fill('#field-parent', '1');
    await page.press('#field-parent', 'Enter');
    await shown('#problem-parent', 'cycle of parents');
    // The refusal's own status, which Chromium logs.
    await waitFor(() => problems.length > 0, 'the refusal in the console');
    expect(problems.splice(0).join()).to.match(/^[^,]*status of 400[^,]*$/);
    await page.press('#field-parent', 'Escape');
    await page.fill('#field-rodMass', '300 g');
    await page.press('#field-rodMass', 'Enter');
    await stateWhen(({ pendulums }) => pendulums[1].rodMass === 0.3);

    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 1 });
    await shown('#collision-list tr', 'trolley · end stop');
    expect(parseFloat((await page.textContent('#energy-balance')).replace('−', '-'))).to.be.closeTo(0, 1e-8);
  });

  itQuietly('measures a past that it did not watch, and downloads it', async () => {
    await open({ pendulums: [{ angle: 1.5, length: 50, gravity: 9.81 }] });
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 5 });
    // 4 K(sin 0.75) √(L/g) is 1.64826 s.
    await shown('#period', '1.648');
    await shown('#downloads', 'to 5.0 s');
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download-trajectory')]);
    const rows = readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\r\n');
    const { angle } = (await call('GetState')).state.pendulums[0];
    expect(rows).to.have.length(1 + 5 * 60 + 1);
    expect(rows.at(-1).split(',').slice(0, 3).map(Number)).to.deep.equal([5, 0, angle]);
  });

  itQuietly('is driven by keys alone', async () => {
    await open(PAIR);
    for (const key of 'nlac]..') await page.keyboard.press(key);
    const stepped = await stateWhen(
      ({ tick, pendulumCount, onCollision }) => tick === 2 && pendulumCount === 3 && onCollision === 'stop-and-reset',
    );
    expect(stepped.pendulums[1].angle).to.be.closeTo(0.05, 0.005);
    await page.keyboard.press('Space');
    expect(await stateWhen(({ tick }) => tick > 2)).to.include({ mode: 'real-time', timeScale: 2 });
    await page.keyboard.press('r');
    await stateWhen(({ time, isRunning }) => time === 0 && !isRunning);
    await page.keyboard.press('t');
    expect(await page.getAttribute('html', 'data-theme')).to.equal('dark');
  });

  itQuietly('explains a refused value beside its field, and keeps what is being typed', async () => {
    await open(PAIR);
    await page.fill('#field-length', '-3');
    await call('ConfigurePendulum', { pendulum: { id: 0, mass: 7 } });
    await waitFor(async () => (await page.inputValue('#field-mass')) === '7', 'the new mass');
    await page.press('#field-length', 'Enter');
    await shown('#field-length[aria-invalid=true] + p', /length is -3/);
    // Chromium logs every answer that is not a success.
    await waitFor(() => problems.length > 0, 'the refusal in the console');
    expect(problems.shift()).to.include('400');

    await page.fill('#field-length', '0.3 m');
    await page.press('#field-length', 'Enter');
    await page.locator('#problem-length').waitFor({ state: 'hidden' });
    expect((await call('GetState')).state.pendulums[0]).to.include({ length: 30, mass: 7 });
  });

  itQuietly('leaves the instruments uncovered when scrolled to them', async () => {
    await open(PAIR);
    await page.locator('#instruments-root').evaluate((root) => root.scrollIntoView({ block: 'end' }));
    const [stage, instruments] = await Promise.all(
      ['.stage-column', '#instruments-root'].map((selector) => page.locator(selector).boundingBox()),
    );
    expect(stage.y + stage.height).to.be.at.most(instruments.y);
  });

  itQuietly('opens a long row close up, follows the selection, and says why time stands', async () => {
    const pendulums = Array.from({ length: 1000 }, (_, id) => ({ pivotX: 10 * id, radius: id === 999 ? 4.5 : 2 }));
    await open({ pendulums, events: [{ time: 0.01, pause: {} }] });
    // Pendulum 999 has the colour of 7, 15 and so on.
    const before = await waitFor(() => findBob(page, 7), 'the bobs');
    expect(before.areaPx).to.be.within(100, 600);
    await page.selectOption('#pendulum', '999');
    await waitFor(async () => (await findBob(page, 7)).areaPx > before.areaPx + 500, 'the large bob');
    await page.click('#play');
    await shown('#remark', 'Paused: event 1 paused it');
  });

  itQuietly('keeps names as text', async () => {
    const name = '<img src=x onerror=alert(1)>';
    const obstacles = [{ id: name, vertices: [{ x: 0, y: 0 }], radius: 1 }];
    await open({ onCollision: 'bounce', pendulums: [{ angle: 0.5 }], obstacles });
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 1 });
    await shown('#instruments-root', name);
    expect(await page.locator('img').count()).to.equal(0);
  });

  itQuietly('gives the reader of a share link a copy of their own', async () => {
    await open(PAIR);
    await page.click('#share');
    await page.locator('#share-link').waitFor();
    const reader = await openPage(suite.browser, await page.inputValue('#share-link'), problems);
    const copy = new URL(reader.url()).searchParams.get('simulation');
    expect(copy).to.match(/^shared-/);
    expect(await call('GetScenario', { simulation: copy })).to.deep.equal(await call('GetScenario'));
    await reader.click('#remove');
    await reader.locator('#tally', { hasText: '1 pendulum ' }).waitFor();
    expect((await call('GetState')).state.pendulumCount).to.equal(2);
  });

  itQuietly('fits a phone, loads an example, and opens the file that it saved', async () => {
    await open({}, PHONE);
    await page.tap('#empty-examples');
    await page.tap('[data-example=obstacles]');
    await shown('#tally', '2 pendulums');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(PHONE.viewport.width);
    const original = await call('GetScenario');
    const [download] = await Promise.all([page.waitForEvent('download'), page.tap('#save')]);
    const path = await download.path();
    expect(parse(readFileSync(path, 'utf8')).obstacles).to.have.length(2);
    await call('Clear');
    await page.setInputFiles('#file', path);
    await stateWhen(({ pendulumCount }) => pendulumCount === 2);
    expect(await call('GetScenario')).to.deep.equal(original);
  });

  itQuietly('shows a killed master, and heals by itself', async () => {
    await open({ maxTime: 0, pendulums: [{ angle: 0.5 }] });
    await page.click('#play');
    const clockSeconds = async () => parseFloat(await page.textContent('#clock'));
    await waitFor(async () => (await clockSeconds()) > 1, 'a second of the run');
    const pid = await suite.cluster.pidOf('pendulum-master');
    // Recorded in the page, since the master may be back before a slow test looks.
    const seen = await page.locator('#outage').evaluateHandle((outage) => {
      const seen = [];
      new MutationObserver(
        () => outage.checkVisibility() && seen.push([outage.textContent, document.querySelector('#phase').textContent]),
      ).observe(outage, { childList: true, subtree: true });
      return seen;
    });
    process.kill(pid, 'SIGKILL');
    const [banner, phase] = await waitFor(async () => (await seen.jsonValue())[0], 'the outage');
    expect(banner).to.include('Connection lost');
    expect(phase).to.equal('last seen');
    await shown('#connection', 'Live');
    const healedSeconds = await clockSeconds();
    await waitFor(async () => (await clockSeconds()) > healedSeconds + 0.2, 'the clock to go on');
    expect(await page.isVisible('#outage')).to.equal(false);
    await shown('#daemons [data-name=pendulum-master][data-health=healthy]', '1 restart');
  });
});
