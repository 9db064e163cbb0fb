// Seeded changes, sensible or not, to a scene with every kind of part.
import { expect } from 'chai';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { scenarioText } from '../../src/core/scenario/file/write-scenario.js';
import { unaccountedJoulesOf } from '../../src/core/model/energy-terms.js';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { resolveScenario } from '../support/engine.js';
import { seededRandom } from '../support/random.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const MOTOR = { resistance: 8, torqueConstant: 0.04 };
const SCENE = {
  onCollision: 'bounce',
  restitution: 0.8,
  parameters: { k: 0.1 },
  carts: [
    { id: 'arm', armLength: 20, inertia: 0.1, motor: MOTOR },
    { id: 'rail', mass: 2 },
  ],
  pendulums: [
    { cart: 'arm', angle: 0.4 },
    { pivotX: 300, string: true, angle: -0.7 },
    { pivotX: 600, cart: 'rail', stiffness: 90, angle: 0.3 },
    { parent: 2, minAngle: -0.5, maxAngle: 0.5 },
  ],
  pegs: [{ id: 'p', x: 300, y: 25 }],
  forces: [{ id: 'f', cart: 'arm', voltage: 'k * stretch[2]' }],
};

// prettier-ignore
const VALUES = {
  pendulum: { angle: [0, 0.9], angularVelocity: [2], length: [30, 60], rodMass: [0, 1], hoistSpeed: [0, -5], hoistAcceleration: [0, 0.1], pump: [0, 3, 70], pumpFrequency: [2], stiffness: [0, 200], stretch: [-10, 0, 4], stretchVelocity: [-20], stretchDamping: [1], string: [true, false], snapRestitution: [0.5], minAngle: [-1, 0.2], maxAngle: [1], parent: [0, 1, 2], cart: ['arm', 'rail'], motor: [MOTOR], voltage: [2] },
  cart: { armLength: [30], angle: [1], angularVelocity: [0, 2], inertia: [0.2], torque: [0, 0.1], angularAcceleration: [1], maxAngle: [2], velocity: [0, 5], mass: [1], friction: [0, 0.01], voltage: [1], motor: [{ inductance: 0.01 }] },
};
const UNSETS = {
  pendulum: ['parent', 'cart', 'string', 'stiffness', 'hoistSpeed', 'pump', 'maxAngle', 'stretch', 'motor'],
  cart: ['mass', 'inertia', 'motor', 'maxAngle'],
};

function callOf(random, state) {
  const noun = random.pick(['pendulum', 'pendulum', 'cart']);
  const id = noun === 'cart' ? random.pick(['arm', 'rail']) : random.below(4);
  const field = () =>
    random.pick(Object.entries(VALUES[noun]).map(([name, values]) => ({ [name]: random.pick(values) })));
  const [fields, unset] = [{ ...field(), ...(random() < 0.3 && field()) }, random.pick(UNSETS[noun])];
  const event = (action) => ['AddEvents', { events: [action] }];
  const set = (change) => event({ [noun === 'cart' ? 'setCart' : 'set']: { ...change, [noun]: id } });
  const input = random.pick(['torque', 'voltage', 'force', 'hoistAcceleration', 'angularAcceleration']);
  const force = {
    id: random.pick([...'fg']),
    [noun]: id,
    [input]: random.pick(['k * sin(t)', '-k * angle', 'k * current[arm]', 'k * stretch[1] / 50']),
  };
  const { angle, angularVelocity, length, stretch, string, stiffness } = state.pendulums[1];
  return random.pick([
    set(fields),
    set(fields),
    set({ unset: [unset] }),
    ['UpdateScenario', { [`${noun}s`]: [{ ...fields, id }] }],
    ['UpdateScenario', { [`${noun}s`]: [{ ...fields, id }] }],
    ['UpdateScenario', { unset: [`${noun === 'cart' ? 'cart.' : ''}${id}.${unset}`] }],
    [
      'ConfigurePendulum',
      { pendulum: { id: 1, pivotX: 300, angle, angularVelocity, length, stretch, string, stiffness } },
    ],
    random.pick([
      event({ addForce: force }),
      event({ removeForce: { force: force.id } }),
      ['UpdateScenario', { forces: [force] }],
    ]),
    random.pick([
      event({ removePeg: { peg: 'p' } }),
      ['UpdateScenario', { pegs: [{ id: 'p', y: 20 }], parameters: { k: 0.2 } }],
    ]),
  ]);
}

describe('random changes to machines', () => {
  for (let seed = 0; seed < 4; seed++) {
    it(`are refused by name, or leave a run that balances and replays and a scenario that loads (seed ${seed})`, async () => {
      const random = seededRandom(seed);
      const { call, state, exported } = await virtualCluster(SCENE, { instanceCount: 2 });
      await call('Start', { manual: true });
      const told = [];
      for (let round = 0; round < 30; round++) {
        const [method, request] = callOf(random, await state());
        const reply = await call(method, request).catch((error) => error);
        told.push(`${JSON.stringify(request)}: ${reply.message ?? reply.events?.[0].reason ?? 'done'}`);
        if (reply instanceof Error)
          expect(reply.code, told.join('\n')).to.be.oneOf(['INVALID_ARGUMENT', 'FAILED_PRECONDITION']);
        expect(told.at(-1)).to.not.match(/undefined|NaN|\[object/);
        const { energy } = (
          await call('AdvanceTime', { seconds: 0.07 }).catch((error) =>
            expect.fail(`${told.join('\n')}\n${error.message}`),
          )
        ).state;
        expect(unaccountedJoulesOf(energy), told.join('\n')).to.be.closeTo(0, 1e-7);
      }
      expect(told.filter((outcome) => outcome.endsWith(': done')).length).to.be.within(8, 28);
      expect((await call('Validate')).errors).to.eql([]);
      const { scenario } = await call('GetScenario');
      expect(resolveScenario(parseScenario(scenarioText(scenario)).scenario)).to.eql(scenario);
      expect(replayRunFile(await exported())).to.include({ stateHash: (await state()).stateHash });
    });
  }
});
