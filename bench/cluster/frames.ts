// Frames a second in headless Chromium, with all pendulums in view: of a published page, and of the dashboard.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser, openPage } from '../../test/support/browser.js';
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { publish } from '../../dist/library/index.js';
import { median, repeated, reportTarget } from '../figures.js';

const SECONDS = 10;
const OPENINGS = 5;

/** Start is enabled once the engine has the scene, and the next frame draws it. */
const NOTE_WHEN_USABLE = `window.usableAtMs = new Promise((done) => {
  new MutationObserver(() => {
    if (document.querySelector('#play:enabled')) requestAnimationFrame(() => done(performance.now()));
  }).observe(document, { subtree: true, attributeFilter: ['disabled'] });
})`;

const rowOf = (count) => ({
  maxTime: 0,
  onCollision: 'bounce',
  pendulums: Array.from({ length: count }, (_, id) => ({ pivotX: 10 * id, angularVelocity: 1.3 * Math.sin(id * id) })),
});

async function reportFrames(what, page) {
  for (const id of ['show-all', 'play']) await page.click(`#${id}`);
  const framesIn = (seconds) =>
    page.evaluate(`new Promise((done) => {
      let count = 0;
      const frame = () => (count++, requestAnimationFrame(frame));
      frame();
      setTimeout(() => done(count), ${1000 * seconds});
    })`);
  const clockSeconds = async () => parseFloat(await page.textContent('#clock'));
  await framesIn(3);
  const [startSeconds, startMs] = [await clockSeconds(), performance.now()];
  reportTarget(`${what}, frames a second`, (await framesIn(SECONDS)) / SECONDS, { atLeast: 59 });
  const pace = (1000 * ((await clockSeconds()) - startSeconds)) / (performance.now() - startMs);
  reportTarget(`${what}, seconds shown a second`, pace, { atLeast: 0.98 });
  await page.close();
}

async function benchPublished(browser) {
  const directory = mkdtempSync(join(tmpdir(), 'pendulum-frames-'));
  const path = join(directory, 'page.html');
  writeFileSync(path, (await publish(rowOf(100))).html);
  async function open() {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.addInitScript(NOTE_WHEN_USABLE);
    await page.goto(pathToFileURL(path).href);
    return { page, usableMs: await page.evaluate('usableAtMs') };
  }
  const timesMs = await repeated(OPENINGS, async () => {
    const { page, usableMs } = await open();
    await page.close();
    return usableMs;
  });
  reportTarget('100 pendulums published, ms from opening to usable', median(timesMs), { atMost: 1000 });
  await reportFrames('100 pendulums published', (await open()).page);
  rmSync(directory, { recursive: true });
}

export async function benchFrames({ masterAddress, settings }) {
  const browser = await launchBrowser({ skip: () => process.exit(1) });
  await benchPublished(browser);
  const [master, simulation] = [connectMaster(masterAddress), 'frames'];
  await master.call('CreateSimulation', { simulation, scenario: rowOf(1000) });
  const url = `http://127.0.0.1:${settings.httpPort}/?simulation=${simulation}`;
  await reportFrames('1,000 pendulums on a cluster', await openPage(browser, url, []));
  await browser.close();
  await master.call('DeleteSimulation', { simulation });
  master.close();
}
