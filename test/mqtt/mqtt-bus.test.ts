import { once } from 'node:events';
import { createServer } from 'node:net';
import { Aedes } from 'aedes';
import { expect } from 'chai';
import { MqttBus } from '../../src/cluster/mqtt/mqtt-bus.js';
import { silentLogger } from '../support/rpc-server.js';
import { waitFor } from '../support/wait.js';

describe('the MQTT bus', () => {
  let broker, server, sockets, bus, events, messages;

  const command = (payload) => ({ topic: 'lab/command', payload, qos: 1, retain: false });
  const eventCount = (count) => waitFor(() => events.length >= count, `event ${count}`);

  /** The broker stops reading, so nothing more is acknowledged. */
  function freezeBroker() {
    for (const socket of sockets) socket.removeAllListeners('readable').pause();
  }

  beforeEach(async () => {
    [sockets, events, messages] = [[], [], []];
    broker = await Aedes.createBroker();
    server = createServer((socket) => {
      sockets.push(socket);
      broker.handle(socket);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `mqtt://127.0.0.1:${server.address().port}`;
    bus = new MqttBus({ url, cluster: 'lab', role: 'instance-3', logger: silentLogger });
    bus.open(['lab/#'], {
      onUp: () => events.push('up'),
      onDown: () => events.push('down'),
      onMessage: (message) => messages.push(message),
    });
    await eventCount(1);
  });

  afterEach(async () => {
    await bus.close();
    for (const socket of sockets) socket.destroy();
    server.close();
    await new Promise((resolve) => broker.close(resolve));
  });

  it('is subscribed once it is up, under an id that names cluster and role', async () => {
    bus.publish(command('hello'));
    expect(await waitFor(() => messages[0], 'the message')).to.deep.equal(command('hello'));
    expect(Object.keys(broker.clients).join()).to.match(/^lab-instance-3-\w+$/);
  });

  it('replays nothing after an outage', async () => {
    freezeBroker();
    bus.publish(command('unacknowledged'));
    sockets[0].destroy();
    await eventCount(2);
    if (events.length === 2) bus.publish(command('while away'));
    await eventCount(3);
    bus.publish(command('fresh'));
    await waitFor(() => messages[0], 'a message');
    expect(events).to.deep.equal(['up', 'down', 'up']);
    expect(messages).to.deep.equal([command('fresh')]);
  });

  it('gets its last message out when it closes', async () => {
    const published = [];
    broker.on('publish', ({ payload }) => published.push(String(payload)));
    bus.publish(command('last'));
    await bus.close();
    await waitFor(() => published.includes('last'), 'the message');
  });

  it('closes although the broker is frozen, and tells the listener nothing more', async () => {
    freezeBroker();
    bus.publish(command('unacknowledged'));
    await bus.close();
    expect(events).to.deep.equal(['up']);
  });
});
