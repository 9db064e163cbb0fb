import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { caughtUp, drag, findBob, findPivotAbove } from '../../support/browser.js';
import { publishedSuite } from '../../support/published-page.js';
import { waitFor } from '../../support/wait.js';

const SCENE = {
  maxTime: 2,
  onCollision: 'bounce',
  restitution: 0.6,
  defaults: { gravity: 3.7191, length: 47.3 },
  pendulums: [{ angle: -0.4 }, { pivotX: 6 }],
};

describe('the cards of a page that hides a value', () => {
  const suite = publishedSuite();
  async function editorAtEnd(field) {
    const page = await suite.open(suite.fileUrlOf(await suite.publish(SCENE, '--hide', field)));
    await page.click('#play');
    await page.locator('#phase', { hasText: 'finished' }).waitFor();
    await page.click('#switch-view');
    await page.locator('#collision-list tr').first().waitFor();
    return page;
  }
  async function headingsOf(page, kind) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click(`#download-${kind}`)]);
    return readFileSync(await download.path(), 'utf8').split('\r\n')[0];
  }

  suite.itQuietly('have no energy, force or theory that gives g, and Fit does not look for it', async () => {
    const page = await editorAtEnd('gravity');
    expect(await page.innerText('#instruments-root')).not.to.match(/\d J|Small swing|3\.7(2\b|19)/);
    expect(await page.locator('#reading option').allTextContents())
      .to.include('angular velocity')
      .and.not.include('energy');
    expect(await headingsOf(page, 'collisions')).not.to.match(/energy|impulse/);
    await page.setInputFiles('#overlay-file', 'examples/lab/recording.csv');
    await page.fill('#overlay-free', 'gravity');
    await page.click('#overlay-fit');
    await page.locator('#overlay-outcome', { hasText: 'gravity is hidden' }).waitFor();
  });

  suite.itQuietly('have no position that gives a length', async () => {
    const page = await editorAtEnd('length');
    expect(await page.innerText('#instruments-root')).not.to.match(/bob’s|Small swing|47\.3/);
    expect(await headingsOf(page, 'trajectory')).to.equal('time_s,pendulum,angle_rad,angular_velocity_rad_per_s');
  });

  suite.itQuietly('have a ruler that is laid by eye, and does not cling to a hidden length', async () => {
    const scene = { pendulums: [{ length: 47.3, angle: 0 }] };
    const page = await suite.open(suite.fileUrlOf(await suite.publish(scene, '--hide', 'length')));
    for (const button of ['#tools', '#tool-ruler']) await page.click(button);
    // Laid anew once its panel has taken room from the scene, it is where this test expects it.
    await caughtUp(page);
    await page.locator('#tool-ruler').evaluate((button) => [button.click(), button.click()]);
    await caughtUp(page);
    const { x, y, width, height } = await page.locator('#scene').boundingBox();
    const bob = await waitFor(() => findBob(page, 0), 'the bob');
    const pivot = await findPivotAbove(page, bob);
    await drag(page, { x: x + 0.2 * width, y: y + 0.3 * height }, { x: pivot.x, y: pivot.y + 4 });
    await drag(page, { x: x + 0.2 * width, y: y + 0.7 * height }, { x: bob.x, y: bob.y - 4 });
    await caughtUp(page);
    expect(parseFloat(await page.textContent('#ruler-reading'))).to.be.within(45, 47);
  });

  suite.itQuietly('have no loss that gives a restitution', async () => {
    const page = await editorAtEnd('restitution');
    expect(await page.textContent('#collision-list td:last-child')).to.equal('–');
    expect(await headingsOf(page, 'collisions')).not.to.match(/energy|impulse/);
  });
});
