import { expect } from 'chai';
import { GrpcInstanceLink } from '../../src/cluster/rpc/client/grpc-instance-link.js';
import { pingPong } from '../../src/cluster/rpc/server/handlers.js';
import { flightMethod } from '../../src/cluster/rpc/flight-codec.js';
import { flightService } from '../../src/cluster/rpc/protos.js';
import { freePorts } from '../support/ports.js';
import { silentLogger, startServer } from '../support/rpc-server.js';
import { waitFor } from '../support/wait.js';

const orderOf = (updates) => ({
  simulation: 'default',
  generation: 2 ** 40,
  baseGeneration: 0,
  time: 0.1,
  firstTick: 6,
  ticks: 0,
  rowCount: 1,
  updates,
  stopId: '',
  isStopped: false,
});

describe('the stream of flight orders', () => {
  let port, server, link, events, requests, responses;

  function echo(request) {
    requests.push(request);
    const answers = request.orders.map(({ simulation, generation, updates }) => {
      return { simulation, generation, flights: updates, refusal: '' };
    });
    return { answers };
  }

  async function startInstance() {
    const service = { name: flightService.name, methods: { Lockstep: flightMethod } };
    server = await startServer([{ service, handlers: { Lockstep: pingPong(silentLogger, () => echo) } }], { port });
  }

  const eventCount = (count) => waitFor(() => events.length >= count, `event ${count}`);

  beforeEach(async () => {
    [events, requests, responses] = [[], [], []];
    port = await freePorts();
    link = new GrpcInstanceLink(`127.0.0.1:${port}`);
  });

  function open() {
    link.open({
      onOpen: () => events.push('open'),
      onClose: () => events.push('close'),
      onResponse: (response) => responses.push(response),
    });
  }

  afterEach(async () => {
    link.close();
    await server.stop();
  });

  it('carries every field, and doubles bit for bit', async () => {
    await startInstance();
    open();
    await eventCount(1);
    const updates = new Float64Array([9, -0, Math.PI, 5e-324, NaN, 9]).subarray(1, 5);
    const hello = { cluster: 'c', epoch: 1.7e12, physicsVersion: 1, instanceId: 0 };
    const sent = [
      { hello, orders: [], forget: [] },
      { orders: [orderOf(updates), orderOf(new Float64Array())], forget: ['gone'] },
    ];
    for (const request of sent) link.send(request);
    await waitFor(() => responses.length === 2, 'the answers');
    expect(requests).to.deep.equal(sent);
    expect(responses).to.deep.equal(sent.map(echo));
  });

  it('carries messages above 4 MiB both ways', async () => {
    await startInstance();
    open();
    await eventCount(1);
    const updates = Float64Array.from({ length: 2 ** 20 }, (_, index) => index / 3);
    link.send({ orders: [orderOf(updates)], forget: [] });
    const { answers } = await waitFor(() => responses[0], 'the answer');
    expect(Buffer.from(answers[0].flights.buffer).equals(Buffer.from(updates.buffer))).to.equal(true);
  });

  it('waits for an instance that is late or restarts, and drops what is sent meanwhile', async () => {
    open();
    await eventCount(1);
    link.send({ orders: [], forget: ['dropped'] });
    await startInstance();
    await eventCount(2);
    await server.stop();
    await eventCount(3);
    link.send({ orders: [], forget: ['dropped'] });
    await startInstance();
    await eventCount(4);
    link.send({ orders: [], forget: ['kept'] });
    await waitFor(() => responses[0], 'the answer');
    expect(events).to.deep.equal(['close', 'open', 'close', 'open']);
    expect(requests).to.deep.equal([{ orders: [], forget: ['kept'] }]);
  });

  it('delivers no answer from a stream that it has abandoned', async () => {
    await startInstance();
    open();
    await eventCount(1);
    link.send({ orders: [orderOf(new Float64Array(1))], forget: [] });
    link.reopen();
    await waitFor(() => events.filter((event) => event === 'open').length === 2, 'a new stream');
    link.send({ orders: [], forget: [] });
    await waitFor(() => responses[0], 'the answer');
    expect(responses).to.deep.equal([{ answers: [] }]);
  });
});
