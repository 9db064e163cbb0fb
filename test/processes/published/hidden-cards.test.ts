import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { publishedSuite } from '../../support/published-page.js';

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

  suite.itQuietly('have no loss that gives a restitution', async () => {
    const page = await editorAtEnd('restitution');
    expect(await page.textContent('#collision-list td:last-child')).to.equal('–');
    expect(await headingsOf(page, 'collisions')).not.to.match(/energy|impulse/);
  });
});
