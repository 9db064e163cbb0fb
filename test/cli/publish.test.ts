import { existsSync } from 'node:fs';
import { expect } from 'chai';
import { parseHTML } from 'linkedom';
import { publish } from '../../dist/library/index.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { scratchCli } from '../support/scratch-cli.js';

const SCENE = {
  title: 'Find g',
  sliders: [{ field: 'length', min: 20, max: 100 }],
  pendulums: [{ angle: 0.3, gravity: 3.71 }],
};
/** A scenario's share of the 2 MB. */
const LEAST_ROOM_BYTES = 200_000;

const publicationIn = (html) => JSON.parse(parseHTML(html).document.getElementById('publication').textContent);
const refusalOf = (promise) => promise.then(expect.fail, ({ message }) => message);

describe('pendulum publish', () => {
  const { pendulum, write, read, pathOf } = scratchCli();
  before(() => write('scene.json', SCENE));

  it("writes the library's page beside the scenario, and says that its source holds what it hides", async () => {
    const result = await pendulum('publish scene.json --locked --hide gravity');
    expect(expectSuccess(result)).to.include('Wrote scene.html');
    expect(result.stderr).to.include('its source still holds every value');
    const { html } = await publish(SCENE, { locked: true, hide: ['gravity'] });
    expect(publicationIn(read('scene.html')))
      .to.deep.equal(publicationIn(html))
      .and.include({ isLocked: true });
  });

  it('writes the gallery with no file, with room to spare and nothing to fetch', async () => {
    const { file, bytes } = JSON.parse(expectSuccess(await pendulum('publish --json')));
    expect(bytes).to.be.below(2_000_000 - LEAST_ROOM_BYTES);
    expect(publicationIn(read(file))).not.to.have.property('scenarioText');
    expect([...parseHTML(read(file)).document.querySelectorAll('[src], [href]:not([href^="data:"])')]).to.eql([]);
  });

  it("leaves out a file's expectations", async () => {
    write('answers.json', { ...SCENE, expect: { collisionCount: 987 } });
    expectSuccess(await pendulum('publish answers.json'));
    expect(publicationIn(read('answers.html')).scenarioText)
      .to.include('Find g')
      .and.not.include('987');
  });

  for (const [line, problem] of [
    ['scene.json other.yaml', 'would be overwritten with a page'],
    ['scene.json bad.html --hide gravty', 'gravty'],
    ['scene.json bad.html --hide 7.mass', '7'],
    ['scene.json bad.html --hide 0.length', 'the slider on length would show it'],
    ['bad.html --hide gravity', 'a gallery hides nothing'],
  ])
    it(`refuses ${line}`, async () => {
      const { code, stderr } = await pendulum(`publish ${line}`);
      expect([code, existsSync(pathOf('bad.html'))]).to.eql([2, false]);
      expect(stderr).to.include(problem);
    });
});

describe("the library's publish", () => {
  it('refuses a scene that would take the page past 2 MB', async () => {
    const pendulums = Array.from({ length: 15_000 }, (_, id) => ({ pivotX: 200 * id, angle: 1 / (id + 3), mass: 2 }));
    expect(await refusalOf(publish({ pendulums }))).to.include('more than a page of 2 MB has room for');
  });

  it('refuses an option that it does not know', async () => {
    expect(await refusalOf(publish(SCENE, { lock: true }))).to.include('lock');
  });

  it('warns of what cannot reach a page', async () => {
    const { warnings } = await publish({ ...SCENE, participants: ['rig'], control: { lockstep: true } });
    expect(warnings.join()).to.include('participants (rig) cannot reach a page').and.include('control.lockstep');
  });
});
