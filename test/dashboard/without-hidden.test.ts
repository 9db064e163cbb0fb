import { expect } from 'chai';
import { withoutHidden } from '../../src/dashboard/editing/without-hidden.js';

describe('a scenario without its hidden values', () => {
  it('lacks them in defaults, things, events and parameters, and keeps all else', () => {
    const motor = { resistance: 2, torqueConstant: 3 };
    const scenario = {
      restitution: 0.4,
      defaults: { gravity: 3.7 },
      pendulums: [0, 1].map((id) => ({ id, gravity: 3.7, motor })),
      springs: ['a', 'b'].map((id) => ({ id, stiffness: 5 })),
      events: [
        { time: 1, addPendulum: { id: 2, gravity: 3.7 } },
        { time: 2, set: { pendulum: 0, gravity: 3.7, mass: 2 } },
        { time: 3, setParameter: { parameter: 'gain', value: 2 } },
      ],
      parameters: { gain: 2, bias: 1 },
    };
    const hidden = [
      { owner: 'all', field: 'gravity' },
      { owner: 1, field: 'motor.resistance' },
      { owner: 'spring', partId: 'a', field: 'stiffness' },
      { owner: 'parameters', partId: 'gain', field: 'parameters.gain' },
      { owner: 'scenario', field: 'restitution' },
    ];
    expect(withoutHidden(scenario, hidden)).to.eql({
      defaults: {},
      pendulums: [
        { id: 0, motor: { resistance: 2, torqueConstant: 3 } },
        { id: 1, motor: { torqueConstant: 3 } },
      ],
      springs: [{ id: 'a' }, { id: 'b', stiffness: 5 }],
      events: [
        { time: 1, addPendulum: { id: 2 } },
        { time: 2, set: { pendulum: 0, mass: 2 } },
        { time: 3, setParameter: { parameter: 'gain' } },
      ],
      parameters: { bias: 1 },
    });
  });
});
