import { expect } from 'chai';
import { runChecked } from '../../src/lab/runs/run-scenario.js';
import { ExpectationCheck } from '../../src/core/scenario/expect/check.js';
import { stalePlaces } from '../../src/core/scenario/expect/stale-after-edit.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { resolveScenario } from '../support/engine.js';

async function verdictsOf(file, options = {}) {
  const { scenario, expect: expected, writtenUnits } = parseScenario(JSON.stringify(file));
  const check = new ExpectationCheck(expected, writtenUnits);
  return check.verdicts(await runChecked(scenario, options, check));
}

const arm = { id: 'arm', armLength: 10, angularVelocity: 1, angularAcceleration: -1.9 };

describe('expectations about machines', () => {
  it("judge an arm's angle, and lengths, stretches, tensions and currents", async () => {
    const omega = Math.sqrt(25);
    const stretch = (981 / 25) * (1 - Math.cos(omega * 0.4));
    const verdicts = await verdictsOf({
      maxTime: 0.4,
      carts: [arm, { id: 'm', armLength: 1, inertia: 1e12, voltage: 6, motor: { resistance: 3, torqueConstant: 0.1 } }],
      pendulums: [{ stiffness: 25 }, { pivotX: 200, hoistAcceleration: 2 }, { pivotX: 400 }],
      expect: {
        states: [
          { cart: 'arm', angle: 0.248, angularVelocity: 0.24 },
          { cart: 'm', current: '2000 mA' },
          {
            pendulum: 0,
            stretch,
            stretchVelocity: (981 / omega) * Math.sin(omega * 0.4),
            tension: stretch / 4,
            y: -stretch,
          },
          { pendulum: 1, length: '0.66 m', hoistSpeed: 80, tension: 7.81 },
          { pendulum: 2, length: 50 },
        ].map((state) => ({ time: 0.4, ...state })),
      },
    });
    expect(verdicts).to.have.lengthOf(11);
    expect(verdicts.filter(({ passed }) => !passed)).to.eql([]);
  });

  it("find an arm's reversal between ticks, and when it settles", async () => {
    const [bound, settling] = await verdictsOf({
      maxTime: 10,
      carts: [arm, { id: 'slow', armLength: 10, inertia: 1, damping: 2, angularVelocity: 2 }],
      expect: {
        bounds: { cart: 'arm', angle: { max: '10 deg' } },
        settling: { cart: 'slow', byTime: 3, angle: { value: 1, tolerance: 0.01 } },
      },
    });
    expect(bound).to.include({ passed: false, unit: 'rad' });
    expect(bound.actual).to.be.closeTo(1 / 3.8, 1e-10);
    expect(settling.actual).to.be.closeTo(Math.log(100) / 2, 1e-8);
  });

  it('find the far side of a swing about a peg', async () => {
    const [{ actual }] = await verdictsOf({
      maxTime: 2,
      pendulums: [{ length: 100, angle: -0.5, string: true }],
      pegs: [{ x: 0, y: 40 }],
      expect: { bounds: { pendulum: 0, angle: { max: 1 } } },
    });
    expect(actual).to.be.closeTo(Math.acos(1 - (100 * (1 - Math.cos(0.5))) / 40), 1e-10);
  });

  it('find the corner that a snap puts in the motion of what the string hangs from', async () => {
    const scenario = {
      maxTime: 0.5,
      pendulums: [
        { angularVelocity: 1, radius: 0 },
        { parent: 0, mass: 5, angle: -1.2, string: true, stretch: -2, stretchVelocity: 90, radius: 0 },
      ],
    };
    let highest = -Infinity;
    const onSample = ({ pendulums }) => (highest = Math.max(highest, pendulums[0].angle));
    const [{ actual }] = await verdictsOf(
      { ...scenario, expect: { bounds: { pendulum: 0, angle: { max: 1 }, toTime: 0.1 } } },
      { samplers: [{ rate: 20_000, toTime: 0.1, onSample }] },
    );
    expect(actual).to.be.within(highest - 1e-10, highest + 1e-4);
  });

  for (const [expected, message] of [
    [
      { states: { time: 1, cart: 'arm', position: 1 } },
      'position is not a field of an arm; it must have one of angle,',
    ],
    [{ bounds: { cart: 'rail', angle: { max: 1 } } }, 'angle is not a field of a cart; it must have position'],
    [{ states: { time: 1, pendulum: 0, stretch: 1 } }, 'needs a stiffness or a string, which pendulum 0 never has'],
    [{ states: { time: 1, pendulum: 0, tension: 1 } }, 'tension needs a hoist'],
    [{ states: { time: 1, cart: 'arm', current: 1 } }, 'current needs a motor'],
  ]) {
    it(`are refused: ${message}`, () => {
      const file = { carts: [arm, { id: 'rail' }], pendulums: [{}], expect: expected };
      expect(() => parseScenario(JSON.stringify(file))).to.throw(message);
    });
  }

  it('count a part that an event brings, and go stale when an arm becomes a cart', () => {
    const { scenario, expect: expected } = parseScenario(
      JSON.stringify({
        carts: [arm],
        pendulums: [{}],
        events: [{ time: 0.5, set: { pendulum: 0, stiffness: 50 } }],
        expect: { states: { time: 1, pendulum: 0, stretch: 1 }, bounds: { cart: 'arm', angle: { max: 1 } } },
      }),
    );
    const edited = resolveScenario({ ...scenario, carts: [{ id: 'arm' }] });
    expect([...stalePlaces(expected, edited, { motion: false, maxTime: false })]).to.eql(['bounds[0]']);
  });
});
