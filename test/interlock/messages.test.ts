import { expect } from 'chai';
import { InstanceInterlock } from '../../src/cluster/interlock/instance-interlock.js';
import { readMessage } from '../../src/cluster/interlock/messages.js';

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

  const UNNUMBERED = ['STOP', 'true', 'null', '[]', ' ', '{}\0', '{"type":"STOP"}', '{"stopId":7}', '{"stopId":"x-1"}'];
  const OVERSIZED = `{"stopId":"5-1","padding":"${'x'.repeat(2 ** 16)}"}`;

  it('are an emergency stop whatever they say, unless they are numbered', () => {
    for (const payload of [...UNNUMBERED, OVERSIZED, '{}', '{"type":"restart"}', '{"type":"restart","stopId":"5-1"}'])
      expect(read('lab/collision/stop', payload), payload).to.include({ kind: 'emergency' });
  });

  it('are a restart only in the exact words', () => {
    for (const payload of ['{}', '{"type":"restart"}'])
      expect(read('lab/collision/restart', payload), payload).to.include({ kind: 'restart' });
    for (const payload of [...UNNUMBERED, OVERSIZED, '{"type":"stop"}', '{"restart":false}'])
      expect(read('lab/collision/restart', payload), payload).to.include({ kind: 'flaw' });
  });

  it('are a release only with the id of a stop, and not when retained', () => {
    const topic = 'lab/emergency/release';
    expect(read(topic, '{"stopId":"3-7"}')).to.include({ kind: 'release', stopId: '3-7' });
    expect(read(topic, '{"stopId":"3-7"}', true)).to.include({ kind: 'flaw' });
    for (const payload of [...UNNUMBERED, OVERSIZED, '{}'])
      expect(read(topic, payload), payload).to.include({ kind: 'flaw' });
  });

  it("have no effect when retained, empty or another cluster's", () => {
    for (const type of ['stop', 'restart']) {
      expect(read(`lab/collision/${type}`, '{}', true)).to.include({ kind: 'flaw' });
      expect(read(`lab/collision/${type}`, '')).to.equal(undefined);
      expect(read(`lab2/collision/${type}`, '{}')).to.equal(undefined);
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
