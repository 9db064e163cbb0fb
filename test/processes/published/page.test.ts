import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { expect } from 'chai';
import { projectRoot } from '../../support/cluster.js';
import { hashIn, linkFrom, publishedSuite } from '../../support/published-page.js';

const sceneWith = (fields = {}) => ({
  title: 'Find g',
  maxTime: 5,
  sliders: [{ field: 'length', min: 20, max: 100, step: 5 }],
  pendulums: [{ angle: 0.3, length: 50, gravity: 3.7191, ...fields }],
});
const SCENE = sceneWith();

const fragmentOf = (changes) => `#changes=${deflateSync(JSON.stringify(changes)).toString('base64url')}`;
const changesIn = (link) => JSON.parse(inflateSync(Buffer.from(link.split('=').at(-1), 'base64url')));
const shown = (page, selector, hasText?) => page.locator(selector, { hasText }).first().waitFor();

async function downloadBy(page, selector) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(selector)]);
  return readFileSync(await download.path(), 'utf8');
}

async function playToEnd(page) {
  await page.selectOption('#time-scale', '10');
  await page.click('#play');
  await shown(page, '#phase', 'finished');
}

describe('a published page', () => {
  const suite = publishedSuite();
  const { itQuietly, publish, open, fileUrlOf, hostedUrlOf, hashOf } = suite;

  itQuietly("opens in the student's view, with the editor a tap away and nothing of a cluster", async () => {
    const page = await open(fileUrlOf(await publish(SCENE)));
    expect(await page.isVisible('#editor')).to.equal(false);
    await page.click('#switch-view');
    expect([await page.isVisible('#editor'), await page.isEnabled('#undo')]).to.eql([true, false]);
    for (const id of ['emergency-stop', 'connection', 'cluster-root', 'manage', 'sign-out', 'sign-in'])
      expect(await page.isVisible(`#${id}`), id).to.equal(false);
  });

  itQuietly('waits for no stop, device or controller, and gives the data', async () => {
    const page = await open(
      fileUrlOf(
        await publish({
          maxTime: 3,
          onCollision: 'stop-and-reset',
          pauseSeconds: 600,
          participants: ['rig'],
          control: { lockstep: true },
          pendulums: [{ angle: -0.8 }, { pivotX: 20 }],
        }),
      ),
    );
    await page.click('#play');
    await page.waitForFunction('parseInt(document.getElementById("tally").textContent.split("·")[1]) >= 2');
    expect(await downloadBy(page, '#download-data')).to.match(/^time_s,pendulum,angle_rad.*\r\n0,0,-0.8,/);
  });

  itQuietly('fits a recording in a sandboxed frame', async () => {
    const frame = await suite.openSandboxed(await publish({ maxTime: 5, pendulums: [{}] }));
    await frame.click('#switch-view');
    await frame.setInputFiles('#overlay-file', join(projectRoot, 'examples/lab/recording.csv'));
    await shown(frame, '#overlay-note', 'Dots');
    await frame.click('#overlay-fit');
    await shown(frame, '#overlay-outcome', /length(62\.0|61\.9)\d* ± [\d.]+ cm/);
  });

  itQuietly('looks back, and brings a run back by Undo', async () => {
    const page = await open(fileUrlOf(await publish(SCENE)));
    await playToEnd(page);
    await page.click('#switch-view');
    await page.click('#timeline-track');
    await shown(page, '#clock', '2.500 s');
    await page.click('#rewind');
    await shown(page, '#phase', /paused|idle/);
    await page.press('#scene-slider-0', 'End');
    await shown(page, '#clock', '0.000 s');
    await page.click('#undo');
    await shown(page, '#clock', '2.500 s');
  });

  itQuietly("keeps its author's words as text", async () => {
    const words = '</script></title><!-- <script> $& $` &amp; <img src=x>';
    const sliders = [{ ...SCENE.sliders[0], label: words }];
    const page = await open(fileUrlOf(await publish({ ...SCENE, title: words, description: words, sliders })));
    for (const selector of ['title', 'h1', '#description', '.slider label'])
      expect(await page.textContent(selector), selector).to.equal(words);
  });

  itQuietly('runs with the last of many quick moves of a slider', async () => {
    const page = await open(fileUrlOf(await publish(SCENE)));
    await page.waitForSelector('#scene-slider-0');
    const hash = await page.evaluate(`{
      const slider = document.getElementById('scene-slider-0');
      for (slider.value of [25, 30, 85]) slider.dispatchEvent(new Event('input'));
      pendulum.run().then(({ stateHash }) => stateHash);
    }`);
    expect(hash).to.equal(await hashOf(sceneWith({ length: 85 })));
  });

  itQuietly('refuses to run without end', async () => {
    const page = await open(fileUrlOf(await publish({ ...SCENE, maxTime: 0 })));
    expect(await page.evaluate('pendulum.run().catch(({ message }) => message)')).to.include('maxTime');
  });

  itQuietly('sends an edit as a link from a sandboxed frame, to a host or pasted onto a file', async () => {
    const name = await publish(SCENE);
    const frame = await suite.openSandboxed(name);
    await frame.click('#switch-view');
    await frame.fill('#field-damping', '0.25');
    await frame.press('#field-damping', 'Enter');
    await frame.click('#switch-view');
    const [link, edited] = [await linkFrom(frame), await hashOf(sceneWith({ damping: 0.25 }))];
    expect(link.split('#')[0]).to.equal(hostedUrlOf(name));
    const hosted = await open(link);
    expect(await hashIn(hosted)).to.equal(edited);
    await hosted.press('#scene-slider-0', 'End');
    expect(await hashIn(hosted)).to.equal(await hashOf(sceneWith({ damping: 0.25, length: 100 })));

    const copy = await open(fileUrlOf(name));
    await copy.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', text);
      document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }, link);
    expect(await hashIn(copy)).to.equal(edited);
  });

  itQuietly('takes nothing but its sliders from a link when it is locked, and says why', async () => {
    const url = hostedUrlOf(await publish(SCENE, '--locked'));
    const page = await open(url);
    expect(await page.isVisible('#switch-view')).to.equal(false);
    await page.press('#scene-slider-0', 'End');
    const link = await linkFrom(page);
    expect(changesIn(link)).to.eql({ values: [['length', 100]] });
    expect(await hashIn(await open(link))).to.equal(await hashOf(sceneWith({ length: 100 })));
    const asPublished = await hashOf(SCENE);
    for (const [bad, reason] of [
      [link.slice(0, -5), 'damaged or cut short'],
      [url + fragmentOf('pendulums: [{}]'), 'this page is locked'],
      [url + fragmentOf({ values: [['gravity', 5]] }), 'a slider that this page does not have'],
      [url + fragmentOf({ values: [['length', 101]] }), 'past its end'],
    ]) {
      const refusing = await open(bad);
      await shown(refusing, '#notices', reason);
      expect(await hashIn(refusing)).to.equal(asPublished);
      await refusing.close();
    }
  });

  itQuietly('keeps a hidden value off the page, its files and its links', async () => {
    const events = [{ time: 4, set: { pendulum: 0, gravity: 3.7191 } }];
    const page = await open(fileUrlOf(await publish({ ...SCENE, events }, '--hide', 'gravity')));
    await playToEnd(page);
    const data = await downloadBy(page, '#download-data');
    expect(data.split('\n')[0]).not.to.match(/gravity|energy/);
    await page.click('#switch-view');
    await shown(page, '#period', /\d/);
    const saved = await downloadBy(page, '#save');
    await page.click('#add');
    await shown(page, '#tally', '2 pendulums');
    const onPage = await page.evaluate(`{
      const parts = [...document.querySelectorAll('body *:not(script)')];
      const attributes = parts.flatMap((part) => [part.value, part.title, part.placeholder, part.ariaLabel]);
      [document.body.innerText, ...attributes].join(' ');
    }`);
    const smallSwingSeconds = 2 * Math.PI * Math.sqrt(0.5 / 3.7191);
    expect(onPage).not.to.include(smallSwingSeconds.toFixed(4));
    await page.click('#switch-view');
    const link = await linkFrom(page);
    for (const text of [onPage, saved, changesIn(link)]) expect(text).not.to.match(/\b3\.7(2\b|19)/);
    expect(await hashIn(await open(link))).to.equal(await hashIn(page));
  });

  itQuietly("does not give one pendulum's hidden values to another that is added", async () => {
    const scene = { defaults: { mass: 2.371 }, pendulums: [{ length: 73.19, angle: 0.3 }] };
    const page = await open(fileUrlOf(await publish(scene, '--hide', '0.length', '--hide', '0.mass')));
    await page.click('#switch-view');
    await page.click('#add');
    await page.waitForSelector('#field-length');
    const saved = await downloadBy(page, '#save');
    expect(saved)
      .to.include('id: 1')
      .and.not.match(/73\.19|2\.371/);
  });

  itQuietly('lets no link change a hidden value', async () => {
    const url = fileUrlOf(await publish(SCENE, '--hide', 'gravity'));
    const events = [{ time: 1, set: { pendulum: 0, gravity: 5 } }];
    const changed = { ...sceneWith({ gravity: 9, mass: 2 }), defaults: { gravity: 2 }, events };
    const page = await open(url + fragmentOf(JSON.stringify(changed)));
    expect(await hashIn(page)).to.equal(await hashOf(sceneWith({ mass: 2 })));
  });
});
