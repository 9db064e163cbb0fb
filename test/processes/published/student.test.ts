import { copyFileSync } from 'node:fs';
import { expect } from 'chai';
import { drag, findBob } from '../../support/browser.js';
import { hashIn, publishedSuite } from '../../support/published-page.js';

const sceneOf = (length) => ({
  maxTime: 1,
  sliders: [
    { field: 'length', min: 20, max: 200, step: 5 },
    { field: 'damping', min: 0, max: 1 },
  ],
  pendulums: [{ angle: 0.3, length, gravity: 3.71 }],
});
const shown = (page, selector, hasText?) => page.locator(selector, { hasText }).first().waitFor();
const whenKept = (page) => page.waitForFunction('history.state?.link');

describe('a student on a published page', () => {
  const suite = publishedSuite();
  const { itQuietly, publish, open, fileUrlOf } = suite;

  for (const flags of [[], ['--locked', '--hide gravity']])
    itQuietly(`keeps changes through a reload, until it is published anew ${flags.join(' ')}`, async () => {
      const name = await publish(sceneOf(50), ...flags);
      const page = await open(fileUrlOf(name));
      await page.fill('#scene-slider-0', '200');
      await whenKept(page);
      await page.reload();
      await shown(page, '.slider output', '200 cm');
      expect(await hashIn(page)).to.equal(await suite.hashOf(sceneOf(200)));

      copyFileSync(suite.pathOf(await publish(sceneOf(75), ...flags)), suite.pathOf(name));
      await page.reload();
      await shown(page, '.slider output', '75 cm');
    });

  itQuietly('stays at an example through a reload, and goes Back to the list', async () => {
    const page = await suite.visit(fileUrlOf(await publish(undefined)));
    await page.click('[data-example=beats]');
    await whenKept(page);
    const title = await page.title();
    await page.reload();
    await shown(page, '#title', title);
    expect(await page.isVisible('#gallery')).to.equal(false);
    await page.goBack();
    await shown(page, '#gallery');
    await page.goForward();
    await page.waitForSelector('#gallery', { state: 'hidden' });
  });

  itQuietly('is told on a locked page when a mode or a push takes the run from its sliders', async () => {
    const sliders = [{ field: 'angle', min: 0, max: 1 }];
    const page = await open(fileUrlOf(await publish({ maxTime: 0, sliders, pendulums: [{}] }, '--locked')));
    for (const button of ['#tools', '#tool-modes', '#mode-list button']) await page.click(button);
    await shown(page, '#edited-run', 'Started in a normal mode, so this run is not what the sliders say');
    await shown(page, '#phase', 'running');
    await page.click('#restart-run');
    await page.waitForSelector('#edited-run', { state: 'hidden' });
    await shown(page, '#phase', 'running');
    const bob = await findBob(page, 0);
    await drag(page, bob, { x: bob.x + 60, y: bob.y });
    await shown(page, '#edited-run', 'Pushed, so');
    await page.press('#scene-slider-0', 'End');
    await page.waitForSelector('#edited-run', { state: 'hidden' });
  });

  itQuietly('reads no verdict beside the clock when swings differ', async () => {
    const pendulums = [{ angle: 2 }, { parent: 0, angle: 2 }];
    const page = await open(fileUrlOf(await publish({ maxTime: 20, pendulums })));
    await page.selectOption('#time-scale', '100');
    await page.click('#play');
    await shown(page, '#phase', 'finished');
    await page.locator('#period-card', { hasText: 'irregular' }).waitFor({ state: 'attached' });
    expect(await page.textContent('#period-readout')).to.equal('');
  });

  itQuietly('has the controls in one row of a phone at the end of a run', async () => {
    const page = await open(fileUrlOf(await publish(sceneOf(50))));
    await page.setViewportSize({ width: 360, height: 740 });
    await page.click('#play');
    await shown(page, '#play', 'Run again');
    const [play, scale] = await Promise.all(['#play', '#time-scale'].map((id) => page.locator(id).boundingBox()));
    expect(scale.y).to.be.below(play.y + play.height);
    expect(await page.$eval('#play', (button) => button.scrollWidth - button.clientWidth)).to.equal(0);
  });
});
