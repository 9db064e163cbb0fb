import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { Client, status } from '@grpc/grpc-js';
import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { masterServices } from '../../src/cluster/daemons/master/grpc-services.js';
import { PendulumError } from '../../src/core/basics/errors.js';
import { openChannel } from '../../src/cluster/rpc/client/channel.js';
import { simulationService } from '../../src/cluster/rpc/protos.js';
import { freePorts } from '../support/ports.js';
import { rejectionOf, serveMaster, silentLogger, startServer } from '../support/rpc-server.js';
import { waitFor } from '../support/wait.js';

describe('calls to the master', () => {
  const never = new AbortController().signal;
  let api, logged, signals, served, channel;

  beforeEach(async () => {
    signals = [];
    logged = [];
    api = {
      async call(_method, _request, signal) {
        signals.push(signal);
        await once(signal, 'abort');
        throw signal.reason;
      },
      async *watch(_method, _request, signal) {
        signals.push(signal);
        yield { missed: 0 };
        await once(signal, 'abort');
      },
    };
    served = await serveMaster(api, { ...silentLogger, error: (_message, fields) => logged.push(fields) });
    channel = openChannel(served.address);
  });

  afterEach(async () => {
    channel.close();
    await served.close();
  });

  const failWith = (error) => (api.call = () => Promise.reject(error));
  const watch = (signal = never) => served.client.watch('WatchState', {}, signal)[Symbol.asyncIterator]();

  function openStep() {
    const { path, requestSerialize, responseDeserialize } = simulationService.methods.Step;
    return channel.makeBidiStreamRequest(path, requestSerialize, responseDeserialize);
  }

  describe('unary', () => {
    it('keeps 0, −0, NaN and Infinity apart from absent', async () => {
      const pendulum = { id: 0, angle: -0, mass: NaN, length: Infinity, vertices: [] };
      const scenario = {
        pendulums: [pendulum],
        carts: [],
        springs: [],
        obstacles: [],
        pegs: [],
        forces: [],
        sliders: [],
        events: [{ pause: {} }],
        participants: [],
      };
      let received;
      api.call = async (method, request) => (received = { method, request });
      await served.client.call('LoadScenario', { scenario });
      expect(received).to.deep.equal({ method: 'LoadScenario', request: { scenario } });
    });

    it('takes a request above 4 MiB', async () => {
      api.call = async (_method, { simulation }) => ({ state: { tick: simulation.length } });
      const { state } = await served.client.call('GetState', { simulation: 'x'.repeat(5e6) });
      expect(state.tick).to.equal(5e6);
    });

    for (const code of ['INVALID_ARGUMENT', 'NOT_FOUND', 'FAILED_PRECONDITION', 'UNAVAILABLE']) {
      it(`carries a refusal with ${code} as it is`, async () => {
        failWith(new PendulumError(code, 'θ is 5 m/s²'));
        const error = await rejectionOf(served.client.call('Start', {}));
        expect(error).to.be.instanceOf(PendulumError).and.include({ code, message: 'θ is 5 m/s²' });
        expect(logged).to.deep.equal([]);
      });
    }

    it('cuts a refusal that would not fit in the trailers, even one that is broken Unicode', async () => {
      failWith(new PendulumError('INVALID_ARGUMENT', `\ud800${'é'.repeat(100_000)}`));
      const { code, message } = await rejectionOf(served.client.call('Start', {}));
      expect(code).to.equal('INVALID_ARGUMENT');
      expect(message).to.match(/ééé.*…$/);
      expect(encodeURI(message).length).to.be.below(8000);
    });

    it('logs a bug, and reports it as INTERNAL', async () => {
      failWith(new TypeError('oops'));
      expect(await rejectionOf(served.client.call('Start', {}))).to.include({ code: 'INTERNAL', message: 'oops' });
      expect(logged[0].cause).to.include('TypeError: oops');
    });

    it('passes a cancellation on', async () => {
      const controller = new AbortController();
      const failed = rejectionOf(served.client.call('AdvanceTime', {}, controller.signal));
      await waitFor(() => signals[0], 'the call');
      controller.abort();
      expect(await failed).to.include({ code: 'CANCELLED' });
      await waitFor(() => signals[0].aborted, 'the abort');
    });

    it('aborts the work at the deadline', async () => {
      const { path, requestSerialize, responseDeserialize } = simulationService.methods.AdvanceTime;
      await new Promise((resolve) => channel.waitForReady(Infinity, resolve));
      const error = await new Promise((resolve) => {
        channel.makeUnaryRequest(
          path,
          requestSerialize,
          responseDeserialize,
          {},
          { deadline: Date.now() + 1000 },
          resolve,
        );
      });
      expect(error).to.include({ code: status.DEADLINE_EXCEEDED });
      await waitFor(() => signals[0].aborted, 'the abort');
    });
  });

  describe('watches', () => {
    const { makeServerStreamRequest } = Client.prototype;
    /** The one beneath the latest watch, which shows what has arrived and is not read yet. */
    let stream, hasStatus;

    beforeEach(() => {
      hasStatus = false;
      Client.prototype.makeServerStreamRequest = function (...args) {
        return (stream = makeServerStreamRequest.apply(this, args).on('status', () => (hasStatus = true)));
      };
    });
    afterEach(() => (Client.prototype.makeServerStreamRequest = makeServerStreamRequest));

    it('end quietly on both sides when the signal aborts', async () => {
      const controller = new AbortController();
      const updates = watch(controller.signal);
      await updates.next();
      controller.abort();
      expect(await updates.next()).to.include({ done: true });
      await waitFor(() => signals[0].aborted, 'the abort');
    });

    it('are cancelled when the reader leaves its loop', async () => {
      const updates = watch();
      await updates.next();
      await updates.return();
      await waitFor(() => signals[0].aborted, 'the abort');
    });

    it('deliver what came before an error, and then the error', async () => {
      api.watch = async function* () {
        yield { missed: 1 };
        yield { missed: 2 };
        throw new PendulumError('NOT_FOUND', 'deleted');
      };
      const updates = watch();
      expect((await updates.next()).value).to.deep.equal({ missed: 1 });
      await waitFor(() => hasStatus, 'the error to arrive');
      expect(stream.readableLength, 'unread updates').to.equal(1);
      expect((await updates.next()).value).to.deep.equal({ missed: 2 });
      expect(await rejectionOf(updates.next())).to.include({ code: 'NOT_FOUND', message: 'deleted' });
    });

    it('stop pulling for a reader that has stalled', async () => {
      let pulled = 0;
      api.watch = async function* () {
        for (; pulled < 1000; pulled++) yield { state: { simulation: 'x'.repeat(100_000) } };
      };
      api.call = async () => ({});
      const updates = watch();
      await updates.next();
      await waitFor(() => stream.readableLength >= stream.readableHighWaterMark, "the reader's buffer to fill");
      await waitFor(async () => {
        const before = pulled;
        // Each round trip on the same connection is a chance for the watch to go on.
        for (let trip = 0; trip < 20; trip++) await served.client.call('GetState', {});
        return pulled === before;
      }, 'the pulling to stop');
      expect(pulled).to.be.below(100);

      for (let count = 0; count < 100; count++) await updates.next();
      expect(pulled, 'once the reader goes on').to.be.at.least(100);
    });
  });

  describe('Step', () => {
    it('answers one request at a time, in order, and ends when the client does', async () => {
      let running = 0;
      api.call = async (method, { seconds }) => {
        expect([method, ++running]).to.deep.equal(['StepOnce', 1]);
        await delay(0);
        running--;
        return { state: { time: seconds } };
      };
      const amounts = Array.from({ length: 50 }, (_, index) => index + 1);
      const stream = openStep();
      for (const seconds of amounts) stream.write({ seconds });
      stream.end();
      expect((await stream.toArray()).map(({ state }) => state.time)).to.deep.equal(amounts);
    });

    it('ends with the error of a refused request', async () => {
      failWith(new PendulumError('FAILED_PRECONDITION', 'not started'));
      const stream = openStep();
      stream.write({});
      const [error] = await once(stream, 'error');
      expect(error).to.include({ code: status.FAILED_PRECONDITION, details: 'not started' });
    });

    it('aborts the step of a client that has left', async () => {
      const stream = openStep().on('error', () => undefined);
      stream.write({});
      await waitFor(() => signals[0], 'the step');
      stream.cancel();
      await waitFor(() => signals[0].aborted, 'the abort');
      expect(logged).to.deep.equal([]);
    });
  });

  describe('outages', () => {
    it('ends every kind of open call with UNAVAILABLE on shutdown', async () => {
      const updates = watch();
      await updates.next();
      const step = openStep();
      step.write({});
      const failures = [rejectionOf(served.client.call('Start', {})), rejectionOf(updates.next()), once(step, 'error')];
      await waitFor(() => signals.length === 3, 'all calls');
      await served.stop();
      const [unaryError, watchError, [stepError]] = await Promise.all(failures);
      expect([unaryError.code, watchError.code]).to.deep.equal(['UNAVAILABLE', 'UNAVAILABLE']);
      expect(stepError).to.include({ code: status.UNAVAILABLE, details: 'shutting down' });
    });

    it('says how to start a master that is away, and finds it once it is back', async () => {
      const { address, port, client } = served;
      await served.stop();
      const error = await rejectionOf(client.call('GetState', {}));
      expect(error.code).to.equal('UNAVAILABLE');
      expect(error.message).to.include(address).and.include('pendulum up');

      api.call = async () => ({});
      served.close = (await startServer(masterServices(api, silentLogger), { port })).stop;
      await waitFor(() => client.call('GetState', {}), 'an answer');
      client.close();
    });

    it('gives up on a peer that takes the connection and says nothing', async () => {
      const port = await freePorts();
      const sockets = [];
      const mute = createServer((socket) => sockets.push(socket)).listen(port, '127.0.0.1');
      await once(mute, 'listening');
      const client = connectMaster(`127.0.0.1:${port}`, { connectTimeoutMs: 50 });
      const error = await rejectionOf(client.call('GetState', {}));
      client.close();
      mute.close();
      for (const socket of sockets) socket.destroy();
      expect(error.message).to.include('cannot reach the master');
    });

    it('names the port and its setting when the port is taken', async () => {
      const error = await rejectionOf(startServer([], { port: served.port }));
      expect(error.message).to.include(served.address).and.include('PENDULUM_PORT');
    });
  });
});
