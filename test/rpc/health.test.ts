import { expect } from 'chai';
import { checkHealth } from '../../src/cluster/rpc/client/health-client.js';
import { startServer } from '../support/rpc-server.js';

describe('health', () => {
  it('follows the daemon, and is unreachable once that has stopped', async () => {
    let isHealthy = false;
    let onChange;
    const health = { isHealthy: () => isHealthy, onChange: (listener) => (onChange = listener) };
    const { address, stop } = await startServer([], { health });
    const seen = [await checkHealth(address)];
    isHealthy = true;
    onChange();
    seen.push(await checkHealth(address));
    await stop();
    seen.push(await checkHealth(address));
    expect(seen).to.deep.equal(['not-serving', 'serving', 'unreachable']);
  });
});
