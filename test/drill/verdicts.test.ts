import { expect } from 'chai';
import { inProcessMaster } from '../../src/cli/connect-to-master.js';
import { DisturbedRun } from '../../src/rig/drill/run-with-faults.js';
import { DrillClient } from '../../src/rig/drill/drill-client.js';
import { RestartWatch } from '../../src/rig/drill/detect-unreleased-restart.js';
import { Hang } from '../../src/rig/drill/retry-calls.js';
import { BUILT_IN_SCENARIO, fitForDrill } from '../../src/rig/drill/scenario.js';
import { StopTrials } from '../../src/rig/drill/stop-trials.js';
import { runUndisturbed } from '../../src/rig/drill/run-without-faults.js';
import { PendulumError } from '../../src/core/basics/errors.js';

describe('the drill’s verdict', () => {
  const scenario = { ...fitForDrill(BUILT_IN_SCENARIO), pauseSeconds: 0 };
  const { signal } = new AbortController();
  const harmless = { victimOf: () => ({ daemon: {} }), strike: () => undefined, recoverFrom: () => undefined };
  const noTrials = { press: () => undefined, prepareToAbandon: () => undefined };
  const outage = () => new PendulumError('UNAVAILABLE', 'no answer');
  let expected;

  async function withMaster(task) {
    const master = await inProcessMaster();
    try {
      return await task(master);
    } finally {
      master.close();
    }
  }

  before(async () => {
    expected = await withMaster((master) => runUndisturbed(master, { scenario, faultCount: 3, seed: 1 }, signal));
  });

  /** The kinds of failure found when the first call that `isHit` goes to `misbehave`. */
  function failuresWhen(isHit, misbehave) {
    return withMaster(async (master) => {
      let hitCount = 0;
      const call = (method, request) =>
        isHit(method, request) && hitCount++ === 0 ? misbehave(master, request) : master.call(method, request);
      const client = new DrillClient({ call }, 1e6, signal);
      await client.load(scenario);
      const run = new DisturbedRun(harmless, client, noTrials, expected, signal);
      await run.run(() => undefined);
      expect(hitCount).to.be.above(0);
      return run.failures.map(({ kind }) => kind);
    });
  }

  const isAdvance = (method) => method === 'AdvanceTime';
  const isPush = (method, { events }) => method === 'AddEvents' && events[0].push && events[0].time === undefined;

  it('accepts a lost reply whose retry acts once', async () => {
    const kinds = await failuresWhen(isAdvance, async (master, request) => {
      await master.call('AdvanceTime', request);
      throw outage();
    });
    expect(kinds).to.deep.equal([]);
  });

  it('finds an advance that acted twice', async () => {
    const kinds = await failuresWhen(isAdvance, async (master, { seconds }) => {
      await master.call('AdvanceTime', { seconds });
      throw outage();
    });
    expect(kinds).to.deep.equal(['doubled']);
  });

  it('finds an advance that was acknowledged and lost', async () => {
    expect(await failuresWhen(isAdvance, (master) => master.call('GetState', {}))).to.deep.equal(['lost']);
  });

  it('finds a changed hash', async () => {
    expect(await failuresWhen(isPush, (master) => master.call('GetState', {}))).to.deep.equal(['mismatch']);
  });

  for (const [kind, alter] of Object.entries({
    lost: (events) => events.slice(1),
    doubled: (events) => [...events, events[0]],
  })) {
    it(`finds a ${kind} event that left no trace in the hash`, async () => {
      const kinds = await failuresWhen(
        (method) => method === 'ListEvents',
        async (master) => ({ events: alter((await master.call('ListEvents', {})).events) }),
      );
      expect(kinds).to.deep.equal([kind]);
    });
  }

  it('finds an acknowledged stop that did not hold, and a hold that went with its simulation', () =>
    withMaster(async (master) => {
      const deafBroker = { send: () => undefined, isStopped: () => true };
      const trials = new StopTrials(new DrillClient(master, 1, signal), deafBroker, signal, 50);
      const abandon = await trials.prepareToAbandon({ isDurable: false });
      const verdicts = [await trials.press({ afterMs: 0, payload: 'STOP' }), await abandon()];
      expect((await Promise.all(verdicts.map((verdict) => verdict()))).flat()).to.deep.equal([
        { kind: 'lost-stop', message: 'the acknowledged emergency stop "STOP" did not hold' },
        { kind: 'lost-stop', message: 'the hold of abandoned-1 went with it' },
      ]);
      expect(trials).to.include({ acknowledgedCount: 1, heldCount: 0 });
    }));

  for (const [deeds, missing] of [
    ['', 'release'],
    ['oldRelease start', 'release'],
    ['release', 'start'],
    ['start release', 'start'],
    ['release start', undefined],
  ]) {
    it(`finds that a restart after "${deeds}" lacks ${missing ? `a ${missing}` : 'nothing'}`, () => {
      const watch = new RestartWatch();
      const acts = {
        oldRelease: () => watch.noteRelease('lab', '3-6'),
        release: () => watch.noteRelease('lab', '3-7'),
        start: () => watch.noteStart('lab')(),
      };
      watch.hearEmergencyStop('lab', '3-7');
      for (const deed of deeds.split(' ')) acts[deed]?.();
      watch.hearRestart('lab', '3-7');
      expect([...watch.violations].map((text) => text.split('with no ')[1])).to.deep.equal(missing ? [missing] : []);
    });
  }

  it('gives up on a master that never answers', async () => {
    const client = new DrillClient({ call: () => Promise.reject(outage()) }, 1, signal, 50);
    const error = await client.state().catch((reason) => reason);
    expect(error).to.be.instanceOf(Hang);
    expect(error.message).to.equal('waited 0.05 s in vain for an answer to GetState');
  });
});
