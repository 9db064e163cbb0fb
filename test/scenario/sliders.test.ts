import { expect } from 'chai';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { fileText } from '../../src/core/scenario/file/write-scenario.js';
import { withLiveSliders } from '../../src/core/scenario/presentation/sliders.js';
import { problemsOfScenario } from '../../src/core/scenario/scenario-problems.js';
import { runScenario } from '../../src/lab/runs/run-scenario.js';

const PLANT =
  'carts: [{}]\nparameters: { gain: 1 }\npendulums: [{ angle: 1 }]\nforces: [{ pendulum: 0, torque: gain }]\n';
const withSlider = (slider) => parseScenario(`${PLANT}sliders:\n  - { ${slider} }`);

describe("A scenario's title, description and sliders", () => {
  it("take the units of the slider's field, and are saved as they were written", () => {
    const file = withSlider('field: 0.angle, min: 0, max: 90 deg, step: 5 deg, label: "<b>Start</b>"');
    expect(file.scenario.sliders).to.eql([
      { field: '0.angle', min: 0, max: Math.PI / 2, step: Math.PI / 36, label: '<b>Start</b>' },
    ]);
    expect(fileText(file, 'yaml')).to.include('max: 90 deg');
    expect(withSlider('field: length, min: 0.2 m, max: 2 m').scenario.sliders[0]).to.include({ min: 20, max: 200 });
    expect(withSlider('field: angle, min: 0, max: 90').warnings.join()).to.include('looks like degrees');
  });

  it('change no bit', async () => {
    const shown = parseScenario(
      `title: 1984\ndescription: "a\\nb"\nsliders: { field: gain, min: 0, max: 2 }\n${PLANT}`,
    );
    expect(shown.scenario).to.include({ title: '1984', description: 'a\nb' });
    const [plain, titled] = await Promise.all(
      [parseScenario(PLANT), shown].map(({ scenario }) => runScenario(scenario)),
    );
    expect(titled.stateHash).to.equal(plain.stateHash);
  });

  for (const [slider, message] of [
    ['field: 3.length, min: 1, max: 2', /:6: sliders\[0\].field is "3.length"; there is no pendulum 3/],
    ['field: gian, min: 1, max: 2', /did you mean the parameter gain/],
    ['field: length, min: 0, max: 2', /min is 0 cm; length must be from/],
    ['field: length, min: 50, max: 20', /max is 20 cm; it must be above min/],
    ['field: length, min: 20, max: 50, step: 0', /step is 0 cm; it must be above 0/],
    ['field: length, min: 1, max: 2 m', /min is 1; it must have a unit/],
    ['field: length, min: 1 kg, max: 2 kg', /min is "1 kg"/],
    ['field: gain, min: 1 m, max: 2 m', /min is "1 m"/],
    ['field: cart.sensor.noise, min: 0, max: 1 deg', /max must be in cm/],
    ['field: length, min: 1', /max is missing/],
    ['field: gain, min: 0, max: 1 }\n  - { field: parameters.gain, min: 0, max: 1', /as that of sliders\[0\] is/],
  ])
    it(`refuse ${JSON.stringify(slider)}`, () => expect(() => withSlider(slider)).to.throw(message));

  it('are checked by a master, which gives out none whose body has gone', () => {
    const sliders = ['0.length', '1.length'].map((field) => ({ field, min: 10, max: 20 }));
    const scenario = { pendulums: [{ id: 0 }], sliders };
    expect(problemsOfScenario(scenario).errors).to.eql(['sliders[1].field is "1.length"; there is no pendulum 1']);
    expect(withLiveSliders(scenario).sliders).to.eql([sliders[0]]);
  });
});
