import { expect } from 'chai';
import { sweep } from '../../src/library/index.js';

describe('A function that controls a sweep', () => {
  const plant = { maxTime: 0.2, control: { rate: 50, lockstep: true }, pendulums: [{}] };
  const sweepWith = (startsAfresh) => {
    let sum = 0;
    const controller = ({ sample, pendulums: [{ angle }] }) => {
      sum = (sample === 0 && startsAfresh ? 0 : sum) + angle;
      return { torques: [{ pendulum: 0, torque: -sum }] };
    };
    return sweep(plant, { vary: { angle: [0.1, 0.2, 0.1] }, controller });
  };

  it('may have a memory that starts afresh with each run', async () => {
    const { rows } = await sweepWith(true);
    expect(rows[2].stateHash).to.equal(rows[0].stateHash);
  });

  it('is refused if it carries one from run to run', async () => {
    expect((await sweepWith(false).catch((error) => error)).message).to.include('start afresh when sample is 0');
  });
});
