import { expect } from 'chai';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { connect } from '../../src/library/index.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { answerAll, hashInLibrary, RIG, statefulController, withoutRepeats } from '../support/control-loop.js';
import { rejectionOf, serveMaster } from '../support/rpc-server.js';
import { waitFor } from '../support/wait.js';

describe('the Control stream', () => {
  let coordinator, served, client;

  before(async () => {
    coordinator = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
    served = await serveMaster(coordinator);
    client = connect(served.address);
  });
  beforeEach(() => client.call('LoadScenario', { scenario: RIG }));
  after(async () => {
    client.close();
    await served.close();
    await coordinator.close();
  });

  it("gives the library's hash, and ends when it is closed", async () => {
    const stream = await client.control();
    const refusals = answerAll(stream, statefulController());
    await client.call('Start', { manual: true });
    expect((await client.call('AdvanceTime', { seconds: 1 })).state.stateHash).to.equal(hashInLibrary());
    expect(await client.call('GetLoopStats', {})).to.include({ samples: 100, controllers: 1 });
    stream.close();
    expect(await refusals).to.deep.equal([]);
    await waitFor(async () => (await client.call('GetLoopStats', {})).controllers === 0, 'the stream to end');
  });

  it('answers a bad command with its reason and its number, and goes on', async () => {
    const stream = await served.client.control();
    const responses = withoutRepeats(stream);
    await client.call('Start', {});
    expect((await responses.next()).value.sample).to.equal(0);
    stream.send({ sample: 0, torques: [{ pendulum: 0, torque: NaN }] });
    stream.send({ sample: 0 });
    const { refusal } = (await responses.next()).value;
    expect(refusal).to.include({ request: 2, code: 'INVALID_ARGUMENT' });
    expect(refusal.reason).to.match(/torques\[0\].torque is NaN/);
    expect((await responses.next()).value).to.include({ sample: 1, time: 0.01 });
    await responses.return();
  });

  it('is refused for a simulation that does not exist, and ends quietly on its signal', async () => {
    expect((await rejectionOf(client.control({ simulation: 'none' }))).code).to.equal('NOT_FOUND');
    const ending = new AbortController();
    const stream = await client.control({}, ending.signal);
    expect(() => stream.send({ sample: 0, torque: 1 })).to.throw(/unknown field/);
    const refusals = answerAll(stream, statefulController());
    ending.abort();
    expect(await refusals).to.deep.equal([]);
  });
});
