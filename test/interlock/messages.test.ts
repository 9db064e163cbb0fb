import { expect } from 'chai';
import { InstanceInterlock } from '../../src/interlock/instance-interlock.js';
import { readMessage } from '../../src/interlock/messages.js';

describe('interlock messages', () => {
  const read = (topic, payload, retain = false) => readMessage('lab', { topic, payload, retain });

  it('belong to the simulation in their topic', () => {
    expect(read('lab/collision/stop', '{"stopId":"5-1"}')).to.deep.equal({
      kind: 'command',
      simulation: 'default',
      isStop: true,
      stopId: '5-1',
    });
    expect(read('lab/sim/a-1/ack/restarted', '{"participant":"door"}')).to.include({
      kind: 'ack',
      simulation: 'a-1',
      isStop: false,
    });
  });

  it("are ignored when retained, malformed or another cluster's", () => {
    expect(read('lab/collision/restart', '{}', true)).to.equal(undefined);
    expect(read('lab2/collision/stop', '{}')).to.equal(undefined);
    for (const payload of ['', 'stop', 'null', '[]', '{"stopId":7}', '{"stopId":"x-1"}', '{"type":"restart"}']) {
      expect(read('lab/collision/stop', payload), payload).to.equal(undefined);
    }
  });
});

describe("an instance's interlock", () => {
  it('obeys a higher command, acks an equal one again and ignores a lower one', () => {
    const interlock = new InstanceInterlock({ stopId: '9-0', isStopped: false });
    const transcript = [
      ['stop 9-9', 'ack, stopped'],
      ['stop 9-9', 'ack, stopped'],
      ['restart 9-9', 'ack, free'],
      ['stop 9-9', 'silent, free'],
      ['stop 9-10', 'ack, stopped'],
      ['restart 9-9', 'silent, stopped'],
      ['restart 8-99', 'silent, stopped'],
      ['restart 10-1', 'ack, free'],
    ];
    const heard = transcript.map(([command]) => {
      const [type, stopId] = command.split(' ');
      const acks = interlock.hear({ stopId, isStopped: type === 'stop' });
      return [command, `${acks ? 'ack' : 'silent'}, ${interlock.isStopped ? 'stopped' : 'free'}`];
    });
    expect(heard).to.deep.equal(transcript);
  });
});
