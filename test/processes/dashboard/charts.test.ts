import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parseScenario } from '../../../src/core/scenario/file/scenario-file.js';
import { PHONE } from '../../support/browser.js';
import { projectRoot } from '../../support/cluster.js';
import { dashboardSuite } from '../../support/dashboard.js';
import { waitFor } from '../../support/wait.js';
import { workbookOf } from '../../support/workbooks.js';

const exampleFile = (name) => readFileSync(join(projectRoot, 'examples', name));
const example = (name) => parseScenario(exampleFile(name)).scenario;

/** The separate patches of a series' colour on a card's canvases, each with its height in pixels. */
const patchesIn = (card, series) =>
  card.locator('canvas:visible').evaluateAll((canvases, series) => {
    const colour = getComputedStyle(document.documentElement).getPropertyValue(`--series-${series}`).trim();
    const wanted = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
    return canvases.flatMap((canvas) => {
      const { width, height } = canvas;
      const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
      const left = new Set<number>();
      for (let at = 0; at < width * height; at++)
        if (data[4 * at + 3] > 90 && wanted.every((each, part) => Math.abs(data[4 * at + part] - each) < 12))
          left.add(at);
      const heights = [];
      for (const start of left) {
        const patch = [start];
        left.delete(start);
        for (const at of patch)
          for (const step of [1, width - 1, width, width + 1])
            for (const next of [at + step, at - step]) if (left.delete(next)) patch.push(next);
        const rows = patch.map((at) => Math.floor(at / width));
        heights.push((Math.max(...rows) - Math.min(...rows)) / height);
      }
      return heights;
    });
  }, series);

describe("the dashboard's charts", () => {
  const suite = dashboardSuite();
  const { call, scenarioWhen, shown, open, advance, itQuietly } = suite;
  const cardOf = async (name) => {
    const card = suite.page.locator(`[data-card="${name}"]`);
    await card.scrollIntoViewIfNeeded();
    return card;
  };
  const tallerThan = (card, series, share) =>
    waitFor(async () => Math.max(...(await patchesIn(card, series))) > share, `curve ${series} to be tall`);

  itQuietly('shows 1, 2, 4 and 8 dots that can be counted on a phone, as soon as the drive is changed', async () => {
    await open(example('period-doubling.yaml'), PHONE);
    await suite.page.tap('#switch-view');
    const card = await cardOf('section');
    await advance(3.3);
    for (const [count, driveTorque] of [
      [1, 1.148],
      [2, 1.168],
      [4, 1.171],
      [8, 1.1725],
    ]) {
      await call('UpdateScenario', { pendulums: [{ id: 0, driveTorque }] });
      await shown('#section-chart', `${count} dot`);
      await waitFor(async () => (await patchesIn(card, 0)).length === count, `${count} separate dots`);
    }
  });

  itQuietly('has the same section for a viewer who saw a change of drive and one who did not', async () => {
    const scenario = example('period-doubling.yaml');
    const page = await open({ ...scenario, maxTime: 0 });
    await cardOf('section');
    await advance(20.5);
    await call('UpdateScenario', { pendulums: [{ id: 0, driveTorque: 1.625 }] });
    await advance(30);
    await shown('#section-chart', 'No repeat so far: the last 15 of 30 cycles');
    await page.reload();
    await shown('#section-chart', 'No repeat so far: the last 15 of 30 cycles');
  });

  itQuietly('fits a beat, reads two times by touch, and hides a curve', async () => {
    const page = await open(example('beats.yaml'), PHONE);
    await advance(30);
    const card = await cardOf('angle');
    await tallerThan(card, 1, 0.3);
    expect(await card.locator('.chart-span option:checked').textContent()).to.equal('30 s');
    const { x, y, width, height } = await card.locator('.u-over').boundingBox();
    for (const share of [0.25, 0.75]) await page.touchscreen.tap(x + share * width, y + 0.8 * height);
    await shown('#angle-chart output', /Δt (14\.9|15\.0)\d\d s.*at 22\.\d+ s.*°.*°/);
    await card.getByRole('button', { name: 'Pendulum 1' }).tap();
    await waitFor(async () => (await patchesIn(card, 1)).length === 0, 'the curve to go');
  });

  itQuietly('keeps the peaks of the whole run, beside a link that winds up', async () => {
    await open({
      maxTime: 0,
      onCollision: 'bounce',
      pendulums: [{ angle: 0.05 }, { pivotX: 200, angularVelocity: 12 }],
    });
    await advance(120);
    const card = await cardOf('angle');
    await card.locator('.chart-span').selectOption('whole');
    await tallerThan(card, 0, 0.25);
    // The past comes from its end backwards, so its start comes last.
    await waitFor(async () => {
      for (const y of [61, 60]) await card.locator('.u-over').hover({ position: { x: 3, y } });
      return /at [01]\.\d+ s.*°.*°/.test(await suite.page.textContent('#angle-chart output'));
    }, 'a reading at the start');
  });

  itQuietly("opens a crane with its cart's position, and shows the past in every card", async () => {
    const page = await open(example('crane.yaml'));
    await advance(10);
    const card = await cardOf('readings');
    await shown('[data-card="readings"][data-matters]', 'cart position');
    expect(await card.locator('#reading option:checked').textContent()).to.equal('cart position');
    await tallerThan(card, 0, 0.6);
    const textsOf = () => Promise.all(['#energy', '#period-card'].map((each) => page.textContent(each)));
    await waitFor(async () => /\d J/.test((await textsOf())[0]), 'the ledger');
    const [energy] = await textsOf();
    const { width, height } = await page.locator('#timeline-track').boundingBox();
    await page.click('#timeline-track', { position: { x: 0.2 * width, y: height / 2 } });
    await waitFor(async () => (await textsOf())[0] !== energy, 'the past ledger');
    await waitFor(async () => /0\.0 to [12]\.\d s/.test(await page.textContent('#downloads')), 'the past download');
  });

  itQuietly('charts a dozen of 100 pendulums, and asks for the past of no more', async () => {
    const pendulums = Array.from({ length: 100 }, (_, at) => ({ pivotX: 10 * at, length: 40 + at / 5, angle: 0.3 }));
    const page = await open({ maxTime: 0, onCollision: 'pass-through', pendulums });
    const asked = page.waitForRequest(/GetTrajectory/);
    await advance(10);
    expect(JSON.parse(new URL((await asked).url()).searchParams.get('request')).filter.pendulums).to.have.length(12);
    await shown('#angle-chart .panel-legend', '+ 88 more');
  });

  itQuietly("fits a gyroscope's file, once it is told the columns", async () => {
    const page = await open({ maxTime: 5, pendulums: [{}] });
    const rate = 2 * Math.sqrt(9.81 / 2.4);
    const rows = Array.from(
      { length: 400 },
      (_, at) => `${at / 40} 0 ${(-0.02 * Math.sin((rate * at) / 40)).toFixed(5)}`,
    );
    await page.setInputFiles('#overlay-file', {
      name: 'g.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from(rows.join('\n')),
    });
    for (const [name, text] of Object.entries({ time: '1', velocity: '3', unit: 'rad/s' })) {
      await page.fill(`#overlay-${name}`, text);
      await page.press(`#overlay-${name}`, 'Tab');
    }
    await shown('#angle-chart h2', 'Angular velocity over time');
    await page.click('#overlay-fit');
    const { pendulums } = await scenarioWhen((scenario) => scenario.pendulums[0].length !== 50);
    expect(pendulums[0].length).to.be.closeTo(60, 0.01);
  });

  it('measures a swing at a past time', async () => {
    await suite.create({ maxTime: 0, pendulums: [{ angle: 0.01, length: 100 }] });
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 10 });
    await call('UpdateScenario', { pendulums: [{ id: 0, length: 25 }] });
    await call('AdvanceTime', { seconds: 10 });
    expect((await call('GetSwing', { pendulum: 0, time: 9 })).period).to.be.closeTo(2.006, 0.001);
    expect((await call('GetSwing', { pendulum: 0 })).period).to.be.closeTo(1.003, 0.001);
  });

  itQuietly('fits a sheet of a workbook, in frames and counts', async () => {
    const page = await open({ maxTime: 5, pendulums: [{}] });
    const rate = Math.sqrt(981 / 60);
    const rows = Array.from({ length: 400 }, (_, frame) => [frame, 1000 * Math.cos((rate * frame) / 40)]);
    const buffer = Buffer.from(workbookOf({ Other: rows.slice(0, 20), Swing: [['frame', 'count'], ...rows] }));
    await page.setInputFiles('#overlay-file', { name: 'r.xlsx', mimeType: 'application/octet-stream', buffer });
    await shown('#overlay-note', /each have a table; choose with “Sheet”/);
    for (const [name, text] of Object.entries({ sheet: 'Swing', 'frame-rate': '40', 'counts-per-turn': '1e6' })) {
      await page.fill(`#overlay-${name}`, text);
      await page.press(`#overlay-${name}`, 'Tab');
    }
    await shown('#overlay-note', /^Dots: count of r\.xlsx/);
    await page.click('#overlay-fit');
    const { pendulums } = await scenarioWhen((scenario) => scenario.pendulums[0].length !== 50);
    expect(pendulums[0].length).to.be.closeTo(60, 0.01);
  });

  itQuietly('lays a recording from its start and its zero, fits it, and undoes that in one step', async () => {
    const page = await open({ maxTime: 5, pendulums: [{}] });
    const rows = exampleFile('lab/recording.csv').toString().trim().split('\n').slice(2);
    const shifted = rows.map((row) => row.split(',').map(Number)).map(([time, angle]) => `${time + 7},${angle + 30}`);
    const buffer = Buffer.from(['time (s),angle (deg)', ...shifted].join('\n'));
    await page.setInputFiles('#overlay-file', { name: 'r.csv', mimeType: 'text/csv', buffer });
    await shown('#overlay-note', /from its 7\.00 s and with its zero at 3[01]\.\d\d°/);
    await page.click('#overlay-fit');
    await shown('#overlay-outcome', /length[\d.]+ ± [\d.]+ cm/);
    const { pendulums } = await scenarioWhen((scenario) => scenario.pendulums[0].damping > 0);
    expect(pendulums[0].length).to.be.closeTo(parseFloat(await page.textContent('#overlay-outcome dd')), 0.01);
    await page.click('#undo');
    await scenarioWhen(
      ({ maxTime, pendulums: [{ length, damping, angle }] }) => maxTime === 5 && length === 50 && !damping && !angle,
    );
  });
});
