import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { parseScenario } from '../../../src/core/scenario/file/scenario-file.js';
import { caughtUp, drag, PHONE } from '../../support/browser.js';
import { dashboardSuite } from '../../support/dashboard.js';

const lesson = ({ length = '50 cm', angle = '30 deg', restitution = 1 } = {}) => `
title: <b>Two</b> & a spring
description: Watch <img src=x onerror=alert(1)> this.
maxTime: 0
onCollision: bounce
restitution: ${restitution}
sliders:
  - { field: 0.length, min: 20 cm, max: 80 cm, label: <i>Rod</i> }
  - { field: 0.angle, min: 5 deg, max: 85 deg, step: 1 deg }
  - { field: restitution, min: 0, max: 1 }
pendulums:
  - { length: ${length}, angle: ${angle}, maxAngle: 60 deg }
  - { pivotX: 90 }
springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 2 }]
`;

describe('a scene in front of a class', () => {
  const suite = dashboardSuite();
  const { call, stateWhen, scenarioWhen, shown, open, type, itQuietly } = suite;
  const load = (text) =>
    suite.page.setInputFiles('#file', { name: 'scene.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) });
  const slider = (field) => suite.page.locator(`#sliders [data-field="${field}"]`);
  async function openLesson(options?) {
    const page = await open({}, options);
    await load(lesson());
    await slider('0.length').waitFor();
    await caughtUp(page);
    return page;
  }
  async function expectInView(...selectors) {
    await caughtUp(suite.page);
    const { width, height } = suite.page.viewportSize();
    for (const selector of selectors) {
      const boxes = await Promise.all((await suite.page.locator(selector).all()).map((each) => each.boundingBox()));
      expect(boxes, selector).to.not.have.length(0);
      for (const box of boxes) {
        expect(box.y + box.height, selector).to.be.within(0, height);
        expect(box.x + box.width, selector).to.be.within(0, width);
      }
    }
  }
  async function hashAfterASecond() {
    await call('Start', { manual: true });
    return (await call('AdvanceTime', { seconds: 1 })).state.stateHash;
  }

  itQuietly('shows the scene, the boxes and the charts at once, and its words as text through a reload', async () => {
    const page = await openLesson({ viewport: { width: 1280, height: 800 } });
    await expectInView('#scene', '#play', '#field-angle', '#field-length', '#sliders', '[data-matters]');
    await type('mass', '2');
    await scenarioWhen(({ pendulums }) => pendulums[0].mass === 2);
    await page.reload();
    await shown('#title', '<b>Two</b> & a spring');
    expect(await page.textContent('#description')).to.equal('Watch <img src=x onerror=alert(1)> this.');
    expect(await page.locator('#sliders :is(label, output)').allTextContents()).to.deep.equal([
      ...['<i>Rod</i>', '50 cm', 'Angle of pendulum 0', '30°', 'Restitution', '1'],
    ]);
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
    const [saved, given] = [readFileSync(await download.path()), lesson()].map((text) => parseScenario(text).scenario);
    expect(saved).to.deep.include({ title: given.title, description: given.description, sliders: given.sliders });
  });

  itQuietly('runs what a file with the sliders’ values would, to the bit', async () => {
    await openLesson();
    await slider('0.length').fill('70');
    await slider('0.angle').fill('41');
    await slider('restitution').fill('0.35');
    await scenarioWhen(({ restitution }) => restitution === 0.35);
    const slid = await hashAfterASecond();
    await suite.create(parseScenario(lesson({ length: '70 cm', angle: '41 deg', restitution: 0.35 })).scenario);
    expect(slid)
      .to.be.a('string')
      .and.equal(await hashAfterASecond());
  });

  itQuietly('plays on from 0 through a drag, undoes it in one step, and springs back from a refusal', async () => {
    const page = await openLesson();
    await page.click('#play');
    const before = await stateWhen(({ time }) => time > 0);
    const { x, y, width, height } = await slider('0.length').boundingBox();
    await drag(page, { x: x + width / 2, y: y + height / 2 }, { x: x + width, y: y + height / 2 });
    const after = await stateWhen(({ pendulums, time }) => pendulums[0].length === 80 && time > 0);
    expect(after.timeline).to.not.equal(before.timeline);
    await page.click('#undo');
    await shown('#sliders output', '50 cm');
    await slider('0.angle').fill('80');
    await shown('#sliders [role=alert]', /Not 80°: .*maxAngle/);
    expect(await slider('0.angle').inputValue()).to.equal('30');
  });

  itQuietly('puts no move of a slider into the scene that is loaded after it', async () => {
    const page = await openLesson();
    await page.click('#examples');
    await page.waitForSelector('[data-example=beats]');
    await page.evaluate(`{
      const slider = document.querySelector('#sliders [data-field="0.length"]');
      for (slider.value of [25, 77]) slider.dispatchEvent(new Event('input'));
      document.querySelector('[data-example=beats]').click();
    }`);
    await shown('#title', 'Beats');
    await caughtUp(page);
    await type('mass', '7');
    await scenarioWhen(({ pendulums }) => pendulums[0].mass === 7);
    expect((await call('GetScenario')).scenario.pendulums[0].length).to.equal(50);
  });

  itQuietly('reads and shows angles in degrees, unless the file writes radians', async () => {
    const page = await open({ pendulums: [{ angle: Math.PI / 4 }] });
    await page.waitForFunction(() => document.querySelector('#field-angle').value === '45');
    await type('angle', '90');
    await scenarioWhen(({ pendulums }) => pendulums[0].angle === Math.PI / 2);
    await load(lesson({ angle: '0.5 rad' }));
    await shown('#sliders output', '0.5 rad');
    expect(await page.inputValue('#field-angle')).to.equal('0.5');
  });

  itQuietly('shows a slider in the unit that its file wrote, through a move and a reload', async () => {
    const page = await open({});
    await load(readFileSync('examples/lqr/scenario.yaml'));
    await shown('#sliders output', '20 ms');
    await slider('cart.cart.actuator.delay').fill('35');
    await scenarioWhen(({ carts }) => carts[0].actuator.delay === 0.035);
    await page.reload();
    await shown('#sliders output', '35 ms');
  });

  itQuietly('gives a phone the scene with the sliders, and no key that edits', async () => {
    const page = await openLesson(PHONE);
    await page.tap('#switch-view');
    await expectInView('#title', '#description', '#scene', '#play', '#reset', '#sliders input');
    expect(await page.locator('#editor:visible, [data-card]:not([data-matters]):visible').count()).to.equal(0);
    expect(await page.locator('#scene').evaluate((scene) => getComputedStyle(scene).touchAction)).to.equal('pan-y');
    await page.keyboard.press('a');
    await page.tap('#play');
    expect((await stateWhen(({ isRunning }) => isRunning)).pendulumCount).to.equal(2);
    await page.setViewportSize({ width: 600, height: 500 });
    await expectInView('#scene', '#play', '#sliders input');
    await page.tap('#switch-view');
    await shown('#editor');
  });

  itQuietly('loads an example on Enter, and not for an arrow or a letter', async () => {
    const page = await open({ pendulums: [{}] });
    await page.click('#examples');
    for (const key of ['ArrowDown', 'a', 'ArrowDown', 'Delete', 'Escape']) await page.keyboard.press(key);
    await page.click('#play');
    expect((await stateWhen(({ isRunning }) => isRunning)).pendulumCount).to.equal(1);
    await page.click('#examples');
    await page.press('[data-example=beats]', 'Enter');
    await shown('#title', 'Beats');
  });
});
