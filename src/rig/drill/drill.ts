import { connectMaster } from '../../cluster/client/master-client.js';
import type { MasterApi } from '../../cluster/coordinator/api-types.js';
import { SILENT_LOGGER } from '../../cluster/in-memory/cluster.js';
import { availabilityTopicOf, topicOf } from '../../cluster/interlock/messages.js';
import { messageOf } from '../../core/basics/errors.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { MqttBus } from '../../cluster/mqtt/mqtt-bus.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { DisturbedRun, type FaultListener } from './run-with-faults.js';
import { DrillClient } from './drill-client.js';
import { DrillDevice } from './mqtt-device.js';
import { sparingBroker } from './seeded-plan.js';
import { Hang } from './retry-calls.js';
import { type DrillReport, summariseFaults } from './report.js';
import { BUILT_IN_SCENARIO, fitForDrill } from './scenario.js';
import { ScratchCluster } from './scratch-cluster.js';
import { StopTrials } from './stop-trials.js';
import { runUndisturbed } from './run-without-faults.js';

export interface DrillOptions {
  scenario?: ScenarioInput;
  faultCount: number;
  seed: number;
  /** Default: an embedded one, which is struck too. */
  brokerUrl?: string;
  /** A fresh master in this process, for the undisturbed run. */
  referenceMaster: MasterApi;
  signal: AbortSignal;
  onFault: FaultListener;
}

const TIME_SCALE = 10;

/** Takes over this process's PENDULUM_ and PM2_ variables. */
export async function runDrill(options: DrillOptions): Promise<DrillReport> {
  const { faultCount, seed, brokerUrl, signal } = options;
  const scenario = fitForDrill(options.scenario ?? BUILT_IN_SCENARIO);
  const expected = await runUndisturbed(options.referenceMaster, { scenario, faultCount, seed }, signal);

  const cluster = await ScratchCluster.prepare(brokerUrl);
  const { masterAddress, mqttUrl, name } = cluster.settings;
  const master = connectMaster(masterAddress);
  const bus = new MqttBus({ url: mqttUrl, cluster: name, role: 'drill', logger: SILENT_LOGGER });
  const client = new DrillClient(master, TIME_SCALE, signal);
  const device = new DrillDevice(bus, name, client.restarts, signal);
  device.onCommand = () => client.onCue('mid-interlock');
  const trials = new StopTrials(client, device, signal);
  const rounds = brokerUrl ? expected.rounds.map(sparingBroker) : expected.rounds;
  const run = new DisturbedRun(cluster, client, trials, { ...expected, rounds }, signal);
  try {
    await cluster.start(signal);
    device.open();
    await client.load(scenario);
    await run.run(options.onFault);
  } catch (error) {
    run.failures.push({ kind: error instanceof Hang ? 'hang' : 'error', message: messageOf(error) });
  }
  master.close();
  const { faults, failures, commandCount, finalHash } = run;
  const evidence = await cluster.remove({ keepsEvidence: failures.length > 0 && !signal.aborted }).finally(() => {
    // An outside broker would retain them for good.
    for (const topic of [availabilityTopicOf(name), topicOf(name, DEFAULT_SIMULATION, 'status')])
      bus.publish({ topic, payload: '', qos: 0, retain: true });
    return bus.close();
  });
  signal.throwIfAborted();

  const { time, stateHash, collisionCount } = expected.state;
  const { acknowledgedCount, heldCount, abandonedCount } = trials;
  const hashMatches = finalHash === stateHash;
  return {
    passed: hashMatches && failures.length === 0,
    seed,
    ...summariseFaults(faults),
    stops: { acknowledgedCount, heldCount, abandonedCount },
    commandCount,
    retryCount: client.retryCount,
    expected: { time, stateHash, collisionCount },
    stateHash: finalHash,
    hashMatches,
    failures,
    evidence,
  };
}
