import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { parse } from 'yaml';
import { drag, findBob, launchBrowser, openPage, PHONE } from '../support/browser.js';
import { startCluster } from '../support/cluster.js';
import { waitFor } from '../support/wait.js';

const PAIR = { maxTime: 0, pauseSeconds: 1, pendulums: [{ pivotX: 0 }, { pivotX: 10 }] };

describe('the dashboard, in Chromium', function () {
  this.timeout(60_000);
  let browser, cluster, origin, page, simulation;
  let simulationCount = 0;
  const problems = [];

  async function call(method, request = {}) {
    const body = JSON.stringify({ simulation, ...request });
    const response = await fetch(`${origin}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  const stateWhen = (condition) =>
    waitFor(async () => {
      const { state } = await call('GetState');
      return condition(state) && state;
    }, String(condition));
  const shown = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

  async function open(scenario, options) {
    simulation = `test-${++simulationCount}`;
    await call('CreateSimulation', { scenario });
    page = await openPage(browser, `${origin}/?simulation=${simulation}`, problems, options);
  }

  before(async function () {
    browser = await launchBrowser(this);
    cluster = await startCluster({ PENDULUM_INSTANCES: '2' });
    origin = `http://127.0.0.1:${cluster.settings.httpPort}`;
  });

  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
  });

  after(async () => {
    await browser?.close();
    await cluster?.stop();
  });

  /** Checked in the test, because a failed hook would cancel the tests after it. */
  const itQuietly = (title, test) =>
    it(title, async () => {
      problems.length = 0;
      await test();
      expect(problems).to.deep.equal([]);
    });

  itQuietly('drags a bob, starts, goes through stop, countdown and restart, and rewinds', async () => {
    await open({ ...PAIR, pauseSeconds: 2 });
    const bob = await waitFor(() => findBob(page, 0), 'the bob');
    await drag(page, bob, { x: bob.x - 150, y: bob.y - 30 });
    const { pendulums } = await stateWhen(({ pendulums }) => pendulums[0].angle !== 0);
    expect(pendulums[0].angle).to.be.within(-1, -0.25);
    expect(pendulums[1].angle).to.equal(0);

    await page.click('#play');
    await shown('#interlock[data-phase=stopped] #countdown', /\d/);
    const stopped = await stateWhen(({ collisionCount }) => collisionCount > 0);
    await page.selectOption('#policy', 'bounce');
    await page.locator('#interlock[data-phase=running]').waitFor();
    const { lastStop } = await stateWhen(
      ({ time, onCollision }) => time > stopped.time + 0.5 && onCollision === 'bounce',
    );
    expect(lastStop.acks.map(({ restartedMs }) => typeof restartedMs)).to.deep.equal(['number', 'number']);

    await page.click('#play');
    await shown('#phase', 'paused');
    const paused = await stateWhen(({ isPaused }) => isPaused);
    await page.locator('#timeline-track').scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page.locator('#timeline-track').boundingBox();
    await drag(page, { x: x + width / 2, y: y + height / 2 }, { x: x + 2, y: y + height / 2 });
    const rewound = await stateWhen(({ timeline }) => timeline > paused.timeline);
    expect(rewound.time).to.be.below(0.25);
    await shown('#tally', '0 collisions');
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

    await page.fill('#field-length', '30');
    await page.press('#field-length', 'Enter');
    await page.locator('#problem-length').waitFor({ state: 'hidden' });
    expect((await call('GetState')).state.pendulums[0]).to.include({ length: 30, mass: 7 });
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
    const reader = await openPage(browser, await page.inputValue('#share-link'), problems);
    const copy = new URL(reader.url()).searchParams.get('simulation');
    expect(copy).to.match(/^shared-/);
    expect(await call('GetScenario', { simulation: copy })).to.deep.equal(await call('GetScenario'));
    await reader.click('#remove');
    await reader.locator('#tally', { hasText: '1 pendulum ' }).waitFor();
    expect((await call('GetState')).state.pendulumCount).to.equal(2);
  });

  itQuietly('fits a phone, loads an example, and opens the file that it saved', async () => {
    await open({}, PHONE);
    await page.locator('#empty').getByText('Obstacles').tap();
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
    await shown('#phase', 'running');
    const pid = await cluster.pidOf('pendulum-master');
    const outage = shown('#outage', 'Connection lost');
    process.kill(pid, 'SIGKILL');
    await outage;
    await shown('#connection', 'Live');
    const clockSeconds = async () => parseFloat(await page.textContent('#clock'));
    const healedSeconds = await clockSeconds();
    await waitFor(async () => (await clockSeconds()) > healedSeconds + 0.2, 'the clock to go on');
    expect(await page.isVisible('#outage')).to.equal(false);
  });
});
