import { once } from 'node:events';
import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { Aedes } from 'aedes';
import { expect } from 'chai';
import express from 'express';
import { service as healthService } from 'grpc-health-check';
import mqtt from 'mqtt';
import { limitPublishing, publishLimits } from '../../src/cluster/daemons/broker/publish-limits.js';
import { answerFailure } from '../../src/cluster/daemons/gateway/http-errors.js';
import { jsonBody } from '../../src/cluster/daemons/gateway/json-body.js';
import { readMessage } from '../../src/cluster/interlock/messages.js';
import { LIMITS } from '../../src/core/basics/limits.js';
import { openChannel } from '../../src/cluster/rpc/client/channel.js';
import { simulationService } from '../../src/cluster/rpc/protos.js';
import { loweredLimits, many } from '../support/limits.js';
import { rejectionOf, serveMaster, silentLogger } from '../support/rpc-server.js';
import { waitFor } from '../support/wait.js';

describe('the limits on messages', () => {
  const lower = loweredLimits();

  describe('over gRPC', () => {
    const { AddEvents, GetState } = simulationService.methods;
    const pauses = (count) => ({ events: many(count, () => ({ time: 1, pause: {} })) });
    let served, held;

    beforeEach(async () => {
      held = [];
      served = await serveMaster({ call: () => new Promise((resolve) => held.push(resolve)) });
    });
    afterEach(() => served.close());

    it('refuse millions of tiny parts before decoding them', () => {
      const refusal = AddEvents.requestDeserialize(Buffer.alloc(2 ** 23, Buffer.from([0x1a, 0])));
      expect(refusal.message).to.match(/more than 2500000 objects and list items/);
      lower({ requestParts: 2000 });
      const ids = (count) => GetState.requestSerialize({ filter: { pendulums: many(count, (id) => id) } });
      expect(GetState.requestDeserialize(ids(1999)).filter.pendulums).to.have.length(1999);
      expect(GetState.requestDeserialize(ids(2000)).code).to.equal('RESOURCE_EXHAUSTED');
    });

    it('let every kind of part through in a large request', () => {
      const vertices = [{ x: 1, y: 2 }];
      const actions = [
        { push: { angle: 1 } },
        { set: { vertices, unset: ['parent'] } },
        { addPendulum: { vertices } },
        { addObstacle: { id: 'a', vertices } },
        { removePendulum: { pendulum: 1 } },
        { removeObstacle: { obstacle: 'a' } },
      ];
      const request = { simulation: 'a', events: many(600, (index) => ({ priority: -1, ...actions[index % 6] })) };
      expect(AddEvents.requestDeserialize(AddEvents.requestSerialize(request))).to.deep.equal(request);
    });

    it('call broken protobuf an invalid argument', () => {
      expect(AddEvents.requestDeserialize(Buffer.from([0x1a, 9, 9])).code).to.equal('INVALID_ARGUMENT');
    });

    it('refuse a message over 64 MiB', async () => {
      const error = await rejectionOf(served.client.call('Clear', { requestId: 'x'.repeat(LIMITS.messageBytes) }));
      expect(error.code).to.equal('RESOURCE_EXHAUSTED');
    });

    for (const [limits, message] of [
      [{ requestParts: 1500 }, /those that await an answer have more than 1500/],
      [{ openCalls: 1 }, /calls are already open/],
    ]) {
      it(`count the unanswered toward ${Object.keys(limits)[0]}, until they are answered`, async () => {
        lower(limits);
        for (const round of [1, 2]) {
          const first = served.client.call('AddEvents', pauses(500));
          await waitFor(() => held.length === round, 'the call to arrive');
          expect((await rejectionOf(served.client.call('AddEvents', pauses(500)))).message).to.match(message);
          held[round - 1]({});
          await first;
        }
      });
    }

    describe('with no token', () => {
      let health;
      beforeEach(() => (health = openChannel(served.address)));
      afterEach(() => health.close());
      const watch = (service) => {
        const { path, requestSerialize, responseDeserialize } = healthService.Watch;
        return health
          .makeServerStreamRequest(path, requestSerialize, responseDeserialize, { service })
          .on('error', () => undefined);
      };

      it("keep health watches out of the other calls' room", async () => {
        lower({ openCalls: 1, openCallsWithNoToken: 1 });
        await once(watch(''), 'data');
        expect((await once(watch(''), 'error'))[0].details).to.match(/calls are already open/);
        const call = served.client.call('GetState', {});
        await waitFor(() => held.length === 1, 'the call to arrive');
        held[0]({});
        await call;
      });

      it('neither keep nor quote the name of an unknown service', async () => {
        const service = 'x'.repeat(2 ** 20);
        expect((await once(watch(service), 'data'))[0].status).to.equal('SERVICE_UNKNOWN');
        const { path, requestSerialize, responseDeserialize } = healthService.Check;
        const error = await new Promise((resolve) =>
          health.makeUnaryRequest(path, requestSerialize, responseDeserialize, { service }, resolve),
        );
        expect(error).to.include({ code: 5, details: 'Health status unknown for service unknown' });
      });
    });
  });

  describe('over HTTP', () => {
    let server;
    before(async () => {
      const app = express().use(
        jsonBody(2 ** 16),
        (_request, response) => response.json({}),
        answerFailure(silentLogger),
      );
      await once((server = app.listen(0, '127.0.0.1')), 'listening');
    });
    after(() => void server.close().closeAllConnections());

    async function post(body, headers = {}) {
      const response = await fetch(`http://127.0.0.1:${server.address().port}`, { method: 'POST', body, headers });
      return `${response.status} ${(await response.json()).error ?? ''}`;
    }

    it('refuse JSON that is too deep, too wide or of too many parts, before parsing it', async () => {
      expect(await post('['.repeat(33))).to.match(/^400 .*nests more than 32 deep/);
      expect(await post(`{${'"a":1,'.repeat(101)}`)).to.match(/^400 .*more than 100 fields/);
      lower({ requestParts: 1000 });
      expect(await post(JSON.stringify(many(1000, () => ({}))))).to.equal('200 ');
      expect(await post(`[${'{},'.repeat(1000)}`)).to.match(/^400 .*more than 1000 objects and list items/);
    });

    it('measure a compressed body by what it holds', async () => {
      expect(
        await post(gzipSync(Buffer.alloc(2 ** 16 + 1, ' '), { level: 1 }), { 'Content-Encoding': 'gzip' }),
      ).to.match(/^413/);
    });

    it('take brackets inside text for text', async () => {
      expect(await post(JSON.stringify({ name: '\\"[{:,'.repeat(200), list: many(200, () => ({ a: [] })) }))).to.equal(
        '200 ',
      );
    });
  });

  describe('over MQTT', () => {
    it('have the interlock count no oversized restart, but any stop', () => {
      const heard = (type, length) =>
        readMessage('c', { topic: `c/collision/${type}`, payload: '{}'.padEnd(length), retain: false });
      expect(heard('restart', 65_536)).to.include({ kind: 'restart' });
      expect(heard('restart', 65_537)).to.include({ kind: 'flaw', reason: 'it has more than 65536 bytes' });
      expect(heard('stop', 65_537)).to.include({ kind: 'emergency' });
    });

    it('have the embedded broker drop the sender of a huge one, and say why', async () => {
      const [broker, warnings] = [await Aedes.createBroker(), []];
      limitPublishing(broker, { warn: (message) => warnings.push(message) });
      const server = createServer(broker.handle).listen(0, '127.0.0.1');
      await once(server, 'listening');
      const client = await mqtt.connectAsync(`mqtt://127.0.0.1:${server.address().port}`, { reconnectPeriod: 0 });
      try {
        await client.publishAsync('a', Buffer.alloc(2 ** 20), { qos: 1 });
        client.on('error', () => undefined).publish('a', Buffer.alloc(2 ** 20 + 1));
        await waitFor(() => !client.connected, 'the client to be dropped');
        expect(warnings).to.deep.equal(['dropped a client: a payload has 1048577 bytes; at most 1048576 are allowed']);
      } finally {
        client.end(true);
        server.close();
        broker.close();
      }
    });

    it("bound what it retains, and keep room for a simulation's status", () => {
      lower({ retainedBytes: 2048 });
      const problemOf = publishLimits();
      const retain = (topic, payload = 'x') => problemOf({ topic, payload, retain: true })?.message;
      expect([retain('a'), retain('b'), retain('b')]).to.deep.equal([undefined, undefined, undefined]);
      expect(retain('c')).to.match(/more than 2048 bytes/);
      expect([retain('a', ''), retain('c'), retain('pendulum/status')]).to.deep.equal([
        undefined,
        undefined,
        undefined,
      ]);
    });
  });
});
