import { Client, credentials, status } from '@grpc/grpc-js';
import { expect } from 'chai';
import { simulationService } from '../../src/cluster/rpc/protos.js';
import { RpcServer } from '../../src/cluster/rpc/server/server.js';

describe('a server that has its port and does not serve yet', () => {
  it('answers UNAVAILABLE, which a client retries, and then serves', async () => {
    const server = new RpcServer(console);
    server.announce([simulationService]);
    const client = new Client(`127.0.0.1:${await server.bind('127.0.0.1:0', 'PORT')}`, credentials.createInsecure());
    const asItIs = (bytes) => bytes;
    const codeOf = (path) =>
      new Promise((resolve) =>
        client.makeUnaryRequest(path, asItIs, asItIs, Buffer.alloc(0), (error) => resolve(error?.code ?? status.OK)),
      );
    const codes = () =>
      Promise.all([simulationService.methods.GetState.path, '/grpc.health.v1.Health/Check'].map(codeOf));
    try {
      expect(await codes()).to.deep.equal([status.UNAVAILABLE, status.UNAVAILABLE]);
      const handlers = { GetState: (_, respond) => respond(null, {}) };
      server.serve([{ service: simulationService, handlers }], { isHealthy: () => true, onChange: () => undefined });
      expect(await codes()).to.deep.equal([status.OK, status.OK]);
    } finally {
      client.close();
      await server.stop('the test is over');
    }
  });
});
