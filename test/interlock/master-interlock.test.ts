import { expect } from 'chai';
import { MasterInterlock } from '../../src/cluster/interlock/master-interlock.js';

/** Each step polls at a time, and returns what came of it, status messages aside. */
function stoppedInterlock() {
  const machine = new MasterInterlock('1-0');
  const situation = {
    nowMs: 0,
    wallMs: 0,
    isBrokerUp: true,
    owners: [0, 1],
    instanceCount: 5,
    participants: [],
    ackTimeoutMs: 0,
  };
  machine.stop({ stopId: '1-2', reason: 'collision', time: 1, timestamp: 0, details: {}, pauseMs: 5000 }, 0);
  const at = (nowMs, changes = {}) =>
    machine
      .poll(Object.assign(situation, { nowMs }, changes))
      .map((effect) => effect.channel ?? effect.type)
      .filter((name) => name !== 'status');
  const ack = (isStop, instanceId, stopId = '1-2') =>
    machine.hear({ kind: 'ack', isStop, instanceId, stopId }, situation);
  return { machine, at, ack, waitingFor: () => machine.waitingFor(situation) };
}

describe("the master's interlock", () => {
  it('stops, waits, pauses from the last ack, restarts, waits and is over', () => {
    const { at, ack, waitingFor } = stoppedInterlock();
    expect(at(0)).to.deep.equal(['collision/stop']);
    ack(true, 0);
    expect([at(10), waitingFor()]).to.deep.equal([[], ['instance 1']]);
    ack(true, 1);
    expect([at(20), at(5019), at(5020)]).to.deep.equal([[], [], ['collision/restart']]);
    ack(false, 0);
    expect(at(5021)).to.deep.equal([]);
    ack(false, 1);
    expect(at(5022)).to.deep.equal(['over']);
  });

  it('repeats an unanswered command, and takes no stale, early or stray ack for an answer', () => {
    const { at, ack, waitingFor } = stoppedInterlock();
    at(0);
    ack(true, 0, '1-1');
    ack(false, 0);
    ack(true, 4);
    expect([at(999), at(1000)]).to.deep.equal([[], ['reload', 'collision/stop']]);
    expect(waitingFor()).to.deep.equal(['instance 0', 'instance 1']);
  });

  it('holds while the broker is away, and hands over the restart of a stop that is cut short, once', () => {
    const { machine, at, waitingFor } = stoppedInterlock();
    expect([at(0, { isBrokerUp: false }), waitingFor()]).to.deep.equal([[], ['broker']]);
    machine.close();
    expect([at(1), waitingFor()]).to.deep.equal([[], []]);
    expect([machine.takeClosedStopId(), machine.takeClosedStopId()]).to.deep.equal(['1-2', undefined]);
    expect([at(2, { isBrokerUp: true }), at(9000)]).to.deep.equal([[], []]);
  });
});
