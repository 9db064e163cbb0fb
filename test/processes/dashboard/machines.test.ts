import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { parseScenario } from '../../../src/core/scenario/file/scenario-file.js';
import { drag, findBob } from '../../support/browser.js';
import { dashboardSuite } from '../../support/dashboard.js';
import { waitFor } from '../../support/wait.js';

describe('machines on the dashboard', () => {
  const suite = dashboardSuite();
  const { call, stateWhen, scenarioWhen, shown, open, type, advance, itQuietly } = suite;
  const downloaded = async (selector) => {
    const [download] = await Promise.all([suite.page.waitForEvent('download'), suite.page.click(selector)]);
    return readFileSync(await download.path(), 'utf8');
  };
  const add = async (kind, form = kind) => {
    await suite.page.click(`#add-${kind}`);
    await shown(`#${form}-form`);
  };

  itQuietly('builds a rotary pendulum with a motor and a control law, saves it, and undoes it all', async () => {
    const page = await open({ maxTime: 0, pendulums: [{ angle: 0.4 }] });
    const { scenario: plain } = await call('GetScenario');
    await add('arm');
    expect(await page.isVisible('#field-cart-position')).to.equal(false);
    await page.click('#arm-motor summary');
    await page.click('#field-arm-motor');
    await type('arm-motor-inductance', '5 mH');
    await add('force');
    await type('force-formula', '<b>');
    await shown('#problem-force-formula', 'column 1');
    await type('force-formula', 'gain * angle[0]');
    await shown('#problem-force-formula', 'gain');
    await type('new-parameter', 'gain = 2');
    await page.locator('#slider-gain').fill('3');
    await page.press('#field-force-formula', 'Enter');
    const built = await scenarioWhen(({ forces }) => forces[0].voltage === 'gain * angle[0]');
    expect([built.parameters, built.carts[0].motor.inductance]).to.eql([{ gain: 3 }, 0.005]);

    const file = await downloaded('#save');
    expect(file).to.include('inductance: 5 mH');
    expect(parseScenario(file).scenario).to.deep.include({ forces: built.forces, parameters: built.parameters });
    await advance(1);
    await shown('#reading-chart', /arm angle.*current/);
    await shown('#energy dt:visible', 'Heat in coils');

    const stepAll = async (button) => {
      for (let step = 0; step < 7; step++) await page.click(button);
    };
    await stepAll('#undo');
    expect(await scenarioWhen(({ carts }) => carts.length === 0)).to.eql(plain);
    await stepAll('#redo');
    expect(await scenarioWhen(({ forces }) => forces?.[0]?.voltage?.startsWith('gain'))).to.eql(built);
    await page.selectOption('#pendulum', 'cart.arm-0');
    await page.click('#remove');
    await scenarioWhen(({ carts, forces = [] }) => carts.length + forces.length === 0);
  });

  itQuietly("builds Galileo's peg, offers no formula for its period, and drags the bob slack", async () => {
    const page = await open({ maxTime: 0, pendulums: [{ length: 100, angle: -0.6 }] });
    await shown('#period-card', '2.0061 s');
    await add('peg');
    await type('peg-y', '0.45 m');
    await scenarioWhen(({ pegs, pendulums }) => pegs[0].y === 45 && pendulums[0].string);
    await waitFor(async () => !(await page.textContent('#period-card')).includes('2.0061'), 'no small swing');
    expect((await advance(0.9)).pendulums[0].wraps).to.have.length(1);
    expect(await downloaded('#download-trajectory')).to.match(/^time_s.*stretch_cm.*tension_n/);
    await call('Reset');
    await suite.shownAsItStands();
    await page.evaluate(() => scrollTo(0, 0));
    const { x, width } = await page.locator('#scene').boundingBox();
    const bob = await waitFor(async () => {
      const found = await findBob(page, 0);
      return found?.x < x + width / 2 && found;
    }, 'the bob, back on the left');
    await drag(page, bob, { x: bob.x, y: bob.y - 150 });
    await stateWhen(({ pendulums }) => pendulums[0].stretch < -10);
  });

  itQuietly('stands two arms apart, drags a bob in its plane up to a limit, and lists the hit', async () => {
    const page = await open({
      maxTime: 0,
      onCollision: 'bounce',
      carts: ['a', 'b'].map((id) => ({ id, armLength: 30 })),
      pendulums: [{ cart: 'a' }, { cart: 'b', minAngle: -0.2, maxAngle: 0.5 }],
    });
    const [first, second] = await waitFor(async () => {
      const bobs = [await findBob(page, 0), await findBob(page, 1)];
      return bobs[0] && bobs[1]?.x > bobs[0].x + 200 && bobs;
    }, 'two bobs, apart');
    expect(second.y).to.be.closeTo(first.y, 1);
    await drag(page, second, { x: second.x + 130, y: second.y - 150 });
    await stateWhen(({ pendulums }) => pendulums[1].angle === 0.5);
    await advance(0.7);
    await shown('#collision-list', '1 · lower limit');
  });
});
