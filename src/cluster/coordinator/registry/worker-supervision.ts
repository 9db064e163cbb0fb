// Starts a worker, and hands each of its messages to the part of the main thread that it is for.
import { PendulumError } from '../../../core/basics/errors.js';
import type { InstancePool } from '../instances/instance-pool.js';
import type { Logger } from '../io-interfaces.js';
import type { LoopRelay } from '../relay/control-loop-mqtt-relay.js';
import type { StopRelay } from '../relay/stop-relay.js';
import type { StartWorker, WorkerEvents, WorkerLink, WorkerSetup } from '../worker-messages.js';
import type { ClusterHealth } from './cluster-health.js';
import type { Metrics } from './metrics.js';
import type { Registry } from './registry.js';
import type { WorkerHandle } from './worker-handle.js';
import type { WorkerPool } from './worker-pool.js';

export interface Supervisors {
  registry: Registry;
  workers: WorkerPool;
  instances: InstancePool;
  relay: StopRelay;
  loops: LoopRelay;
  health: ClusterHealth;
  metrics?: Metrics;
  logger: Logger;
}

export function supervise(
  worker: WorkerHandle,
  setup: WorkerSetup,
  start: StartWorker,
  parts: Supervisors,
): WorkerLink {
  const { registry, workers, instances, relay, loops, health, metrics, logger } = parts;
  const callEvents = worker.callEvents();
  const events: WorkerEvents = {
    ...callEvents,
    onEnd: (id, failure) => {
      // So that the state names a full disk as soon as a call has met it.
      if (failure?.code === 'RESOURCE_EXHAUSTED') void health.checkDisk({ isAfterRefusal: true });
      callEvents.onEnd(id, failure);
    },
    onSettled: (state, isRecovered) => {
      if (isRecovered && metrics) metrics.recoveredSimulations++;
      // One that has just been made could not hear what came since its briefing.
      if (registry.find(state.simulation)?.stage === 'creating')
        worker.commands.hearEmergency(state.simulation, relay.holds.briefingOf(state.simulation));
      registry.onSettled(worker, state);
    },
    onLeft: (simulation, loop) => registry.onLeft(worker, simulation, loop),
    onCrashed: (simulation, reason) => registry.onCrashed(worker, simulation, reason),
    onUnusable: (simulation, failure) => registry.onUnusable(worker, simulation, failure),
    onOrder: (instanceId, order) => instances.peers[instanceId].send(order),
    onAnnouncement: (simulation, announcement) => relay.holds.announce(simulation, announcement),
    onRefusedAck: (simulation, quotation, reason) => relay.logRefusal(simulation, quotation, reason),
    onLoopOverMqtt: (simulation, isWanted) => loops.setWanted(simulation, isWanted),
    onReport: (report) => {
      metrics?.observe(report);
      registry.onReport(worker, report);
      worker.noteReport();
    },
    onLog: (level, message, fields) => logger[level](message, fields),
    onClosed: () => worker.noteClosed(),
  };
  return start(setup, events, (reason) => {
    const { hasHeavyCall, isClosing } = worker;
    workers.remove(worker);
    worker.noteClosed();
    if (isClosing) return;
    logger.error(`a worker has died: ${reason}`, { simulations: [...worker.simulations] });
    for (const simulation of [...worker.simulations])
      registry.onCrashed(worker, simulation, 'its worker died', !hasHeavyCall);
    const message = `the worker that had this call died (${reason}); its simulations go on from the store`;
    worker.abandonCalls(new PendulumError('UNAVAILABLE', message));
  });
}
