import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'chai';
import { Backoff } from '../../src/cluster/mqtt/backoff.js';
import { MqttBus } from '../../src/cluster/mqtt/mqtt-bus.js';
import { seededRandom } from '../support/random.js';
import { silentLogger } from '../support/rpc-server.js';
import { waitFor } from '../support/wait.js';

const delaysOf = (backoff, count, ending = {}) =>
  Array.from({ length: count }, () => backoff.delayMsAfter({ connectedForMs: 0, wasPortClosed: false, ...ending }));

describe('reconnecting to a broker', () => {
  it('waits a second or more for a remote one, twice as long each time, and starts afresh only after a stable spell', () => {
    const backoff = new Backoff(false, () => 0);
    expect(delaysOf(backoff, 6, { wasPortClosed: true })).to.deep.equal([1000, 2000, 4000, 8000, 10_000, 10_000]);
    expect(delaysOf(backoff, 1, { connectedForMs: 2_000 })).to.deep.equal([10_000]);
    expect(delaysOf(backoff, 1, { connectedForMs: 60_000 })).to.deep.equal([1000]);
  });

  it('finds a restarted one on loopback within 0.2 s, and slows down if it stays away', () => {
    const delays = delaysOf(new Backoff(true, seededRandom(1)), 200, { wasPortClosed: true });
    expect(Math.max(...delays.slice(0, 15))).to.be.below(200);
    expect(delays.at(-1)).to.be.within(800, 1200);
    expect(new Set(delays).size).to.equal(delays.length);
  });

  it('backs off from one that hangs up', async () => {
    const times = [];
    const server = createServer((socket) => times.push(performance.now()) && socket.destroy()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `mqtt://127.0.0.1:${server.address().port}`;
    const bus = new MqttBus({ url, cluster: 'lab', role: 'master', logger: silentLogger });
    try {
      bus.open(['lab/#'], {});
      await waitFor(() => times.length >= 5, 'five attempts');
      // A timer is never early, however slow the machine.
      expect(times[4] - times[3]).to.be.at.least(600);
    } finally {
      await bus.close();
      server.close();
    }
  });
});
