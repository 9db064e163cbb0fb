import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parseTargetOfRun, withValues } from '../../../src/core/scenario/parse-field-path.js';
import { readScenarioFile } from '../../../dist/library/index.js';
import { launchFirefox } from '../../support/browser.js';
import { projectRoot } from '../../support/cluster.js';
import { hashIn, linkFrom, publishedSuite } from '../../support/published-page.js';

const folder = join(projectRoot, 'examples');
const names = readdirSync(folder).filter((name) => name.endsWith('.yaml'));
/** Those of the manual's lessons and of the example programs, which are not in the gallery. */
const others = ['lab', 'lqr', 'device'].flatMap((subfolder) =>
  readdirSync(join(folder, subfolder))
    .filter((name) => /\.(yaml|json)$/.test(name))
    .map((name) => join(subfolder, name)),
);

describe('every example, published', () => {
  const suite = publishedSuite();
  let firefox;
  before(async function () {
    firefox = await launchFirefox(this);
  });
  after(() => firefox?.close());

  for (const name of names)
    suite.itQuietly(`${name} has the command's hash from a file, in a sandboxed frame and in Firefox`, async () => {
      const example = await readScenarioFile(join(folder, name));
      // Only a run with an end has a final hash.
      const scenario = example.maxTime === 0 ? { ...example, maxTime: 20 } : example;
      const pageName = await suite.publish(scenario === example ? join(folder, name) : scenario);
      const [{ field, min, max }] = scenario.sliders;
      const hashAt = (value) => suite.hashOf(withValues(scenario, [parseTargetOfRun(field, scenario)], [value]));
      const [asPublished, atMin, atMax] = [await suite.hashOf(scenario), await hashAt(min), await hashAt(max)];
      expect(atMin).not.to.equal(atMax);

      const page = await suite.open(suite.fileUrlOf(pageName));
      expect(await page.textContent('h1')).to.equal(scenario.title);
      expect(await hashIn(page)).to.equal(asPublished);
      await page.press('#scene-slider-0', 'End');
      expect(await hashIn(page)).to.equal(atMax);
      const link = await linkFrom(page);
      await page.close();

      const frame = await suite.openSandboxed(pageName);
      await frame.press('#scene-slider-0', 'Home');
      expect(await hashIn(frame)).to.equal(atMin);
      await frame.click('#play');
      await frame.waitForFunction('parseFloat(document.getElementById("clock").textContent) > 0.1');
      await frame.page().close();

      const inFirefox = await firefox.newPage();
      await inFirefox.goto(link, { timeout: 120_000 });
      expect(await hashIn(inFirefox)).to.equal(atMax);
      await inFirefox.close();
    });

  for (const name of others)
    suite.itQuietly(`${name} has the command's hash from a file and in a sandboxed frame`, async () => {
      const scenario = await readScenarioFile(join(folder, name));
      const pageName = await suite.publish(join(folder, name));
      const { field, max } = scenario.sliders.at(-1);
      const asPublished = await suite.hashOf(scenario);
      const atMax = await suite.hashOf(withValues(scenario, [parseTargetOfRun(field, scenario)], [max]));
      expect(atMax).not.to.equal(asPublished);

      const page = await suite.open(suite.fileUrlOf(pageName));
      expect(await page.textContent('h1')).to.equal(scenario.title);
      expect(await page.textContent('#description')).to.equal(scenario.description);
      expect(await hashIn(page)).to.equal(asPublished);
      await page.close();

      const frame = await suite.openSandboxed(pageName);
      await frame.locator('#sliders input').last().press('End');
      expect(await hashIn(frame)).to.equal(atMax);
    });

  suite.itQuietly('is in the gallery, whose locked link brings the example and its sliders', async () => {
    const page = await suite.open(suite.fileUrlOf(await suite.publish(undefined, '--locked')));
    await page.waitForSelector('#gallery[open]');
    expect(await page.locator('[data-example]').count()).to.equal(names.length);
    await page.click('[data-example=beats]');
    await page.waitForSelector('#scene-slider-0');
    const asPublished = await suite.hashOf(await readScenarioFile(join(folder, 'beats.yaml')));
    expect(await hashIn(page)).to.equal(asPublished);
    await page.press('#scene-slider-0', 'End');
    const other = await suite.open(await linkFrom(page));
    expect(await hashIn(other))
      .to.equal(await hashIn(page))
      .and.not.equal(asPublished);
    expect(await other.isVisible('#gallery')).to.equal(false);
  });
});
