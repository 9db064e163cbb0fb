import { expect } from 'chai';
import { CollisionLog, collisionsIn, partOfSpan } from '../../src/core/model/collision-log.js';

const collision = (number) => ({
  number,
  time: number / 7,
  pendulum: number,
  otherPendulum: number % 3 === 0 ? undefined : number + 1,
  obstacle: number % 3 === 0 ? `wall ${number}` : undefined,
  point: { x: number + 0.1, y: number + 0.2 },
  normal: { x: number + 0.3, y: number + 0.4 },
  closingSpeed: number + 0.5,
  impulse: number + 0.6,
  energyLost: number + 0.7,
});

describe('the collision log', () => {
  it('gives back the latest collisions whole, also packed, as its ring grows and wraps', () => {
    const [capacity, firstPlace] = [7, 100];
    const log = new CollisionLog(capacity, firstPlace);
    const pushed = [];
    expect([log.slice(), log.packedFrom(0)]).to.deep.equal([[], undefined]);
    for (let number = firstPlace + 1; number <= firstPlace + 30; number++) {
      log.push(collision(number));
      pushed.push(collision(number));
      const kept = pushed.slice(-capacity);
      expect([log.start, log.end]).to.deep.equal([number - kept.length, number]);
      expect(log.slice()).to.deep.equal(kept);
      for (const count of [1, 4, 50]) {
        const span = log.packedFrom(number - count);
        expect([...collisionsIn(span)]).to.deep.equal(kept.slice(-count));
        const [from, to] = [span.firstNumber, span.firstNumber + 3];
        expect([...collisionsIn(partOfSpan(span, from, to))]).to.deep.equal(kept.slice(-count).slice(1, 4));
      }
    }
  });
});
