// The core and the lab in a page that has no special headers, and so no SharedArrayBuffer.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'chai';
import { build } from 'esbuild';
import { runScenario } from '../../src/lab/runs/run-scenario.js';
import { correctedSince } from '../released/corrected.js';
import { collisionsDigestOf, markOf, releases } from '../released/observations.js';
import { launchBrowser, launchFirefox } from '../support/browser.js';
import * as inNode from '../support/plain-page.js';
import { referenceCase } from '../support/reference.js';

const RELEASE = '9532510';
/** Node runs them all. */
const EVERY_NTH_SCENE = 5;
const MACHINE_CASES = [
  'arm-motor',
  'hoist-pump',
  'elastic-chain',
  'string-slack-on-peg',
  'limit-knee',
  'formula-functions',
];

/** It counts the modules that are compiled, of which the kernel is the first. */
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script>
  let moduleCount = 0;
  WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, [bytes]) => (moduleCount++, new Module(bytes)) });
</script>
<script src="/lab.js"></script>`;

describe('the core and the lab in a plain page', () => {
  const { linesOf } = releases().find(({ name }) => name === RELEASE);
  const corrected = correctedSince(RELEASE);
  let server;

  before(async () => {
    const { outputFiles } = await build({
      entryPoints: [join(import.meta.dirname, '../support/plain-page.ts')],
      bundle: true,
      platform: 'browser',
      globalName: 'lab',
      write: false,
    });
    server = createServer(({ url }, response) => {
      if (url === '/lab.js') response.setHeader('content-type', 'text/javascript').end(outputFiles[0].contents);
      else response.setHeader('content-type', 'text/html').end(PAGE);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });

  after(() => server?.close());

  for (const [name, launch] of Object.entries({ Chromium: launchBrowser, Firefox: launchFirefox })) {
    describe(`in ${name}`, () => {
      let browser, page;
      const callEach = async (method, inputs) =>
        JSON.parse(
          await page.evaluate(`(async () => {
            const results = [];
            for (const input of ${JSON.stringify(inputs)}) results.push(await lab.${method}(input));
            return JSON.stringify(results);
          })()`),
        );

      before(async function () {
        browser = await launch(this);
        page = await browser.newPage();
        const errors = [];
        page.on('pageerror', (error) => errors.push(error.message));
        await page.goto(`http://127.0.0.1:${server.address().port}/`, { timeout: 120_000 });
        expect(errors).to.deep.equal([]);
        expect(await page.evaluate('typeof SharedArrayBuffer')).to.equal('undefined');
      });

      after(() => browser?.close());

      it("have Node's bits for arms, motors, hoists, elastic rods, strings, pegs, limits and formulas", async () => {
        const scenarios = MACHINE_CASES.map((name) => referenceCase(name).scenario);
        const results = await callEach('run', scenarios);
        for (const [index, scenario] of scenarios.entries())
          expect(markOf(results[index]), MACHINE_CASES[index]).to.deep.equal(markOf(await runScenario(scenario)));
      });

      it('have the released bits in the reference cases, whose programs get compiled', async () => {
        const references = linesOf('references.jsonl').filter(({ name }) => !corrected.references[name]);
        expect(references).to.have.length.of.at.least(30);
        const results = await callEach(
          'run',
          references.map(({ name }) => referenceCase(name).scenario),
        );
        for (const [index, { name, mark, collisions }] of references.entries()) {
          const result = results[index];
          expect([markOf(result), collisionsDigestOf(result.collisions)], name).to.deep.equal([mark, collisions]);
        }
        expect(await page.evaluate('moduleCount')).to.be.above(5);
      });

      it('have the released bits in seeded scenes', async () => {
        const scenes = linesOf('scenes.jsonl.gz').filter(
          ({ seed }, index) => index % EVERY_NTH_SCENE === 0 && !corrected.seeds[seed],
        );
        expect(scenes.filter(({ scenario }) => scenario.carts?.length)).to.have.length.of.at.least(5);
        const results = await callEach('visit', scenes);
        const differing = scenes.filter(({ outcome }, index) => {
          const { states, collisions, stopCount } = results[index];
          const marks = states.map(markOf);
          return !isDeepStrictEqual({ marks, collisions: collisionsDigestOf(collisions), stopCount }, outcome);
        });
        expect(differing.map(({ seed }) => seed)).to.deep.equal([]);
      });

      it('sweep to the same rows as in Node', async () => {
        const vary = 'angle=10deg..170deg:40deg';
        const [rows] = await callEach('sweep', [vary]);
        expect(rows.filter(({ period }) => period > 1)).to.have.length(5);
        expect(rows).to.deep.equal(JSON.parse(JSON.stringify(await inNode.sweep(vary))));
      });

      it('fit a recording, and draw it', async () => {
        const lines = ['time (s),angle (rad)'];
        const onSample = ({ time, pendulums }) => lines.push(`${time},${pendulums[0].angle}`);
        const scenario = { maxTime: 6, pendulums: [{ length: 73, damping: 0.2, angle: 0.6 }] };
        await runScenario(scenario, { samplers: [{ rate: 20, onSample }] });
        const [{ parameters, svg }] = await callEach('fitTo', [lines.join('\n')]);
        expect(parameters.length.value).to.be.closeTo(73, 1e-6);
        expect(parameters.damping.value).to.be.closeTo(0.2, 1e-6);
        expect(svg).to.include('<path').and.include('73.0000');
      });
    });
  }
});
