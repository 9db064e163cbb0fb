// Frames a second of the dashboard with 1,000 pendulums all in view, in headless Chromium.
import { launchBrowser, openPage } from '../../test/support/browser.js';
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { reportTarget } from '../figures.js';

const SECONDS = 10;

export async function benchFrames({ masterAddress, settings }) {
  const [master, simulation] = [connectMaster(masterAddress), 'frames'];
  const pendulums = Array.from({ length: 1000 }, (_, id) => ({
    pivotX: 10 * id,
    angularVelocity: 1.3 * Math.sin(id * id),
  }));
  await master.call('CreateSimulation', { simulation, scenario: { maxTime: 0, onCollision: 'bounce', pendulums } });
  const browser = await launchBrowser({ skip: () => process.exit(1) });
  const page = await openPage(browser, `http://127.0.0.1:${settings.httpPort}/?simulation=${simulation}`, []);
  for (const id of ['fit', 'play']) await page.click(`#${id}`);
  const framesIn = (seconds) =>
    page.evaluate(`new Promise((done) => {
      let count = 0;
      const frame = () => (count++, requestAnimationFrame(frame));
      frame();
      setTimeout(() => done(count), ${1000 * seconds});
    })`);
  await framesIn(3);
  reportTarget('1,000 pendulums, frames a second', (await framesIn(SECONDS)) / SECONDS, { atLeast: 59 });
  await browser.close();
  await master.call('DeleteSimulation', { simulation });
  master.close();
}
