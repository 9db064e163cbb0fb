// Takes each call to the worker that can serve it, as often as it is bounced.
import { PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { DEFAULT_SIMULATION } from '../../../core/model/scenario.js';
import { alreadyExists } from '../calls/call-routing-traits.js';
import type { Briefing } from '../worker-messages.js';
import { CheckQueue } from './validate-queue.js';
import type { Entry } from './simulation-entry.js';
import type { Registry } from './registry.js';
import type { RoutedCall } from './routed-call.js';
import type { WorkerHandle } from './worker-handle.js';
import type { WorkerPool } from './worker-pool.js';

export class Router {
  private readonly checks: CheckQueue;
  /** A call that was bounced keeps the name that it set aside, and with it any stop that came for that name. */
  private readonly keptReservations = new WeakMap<RoutedCall, Entry>();
  private closedBy: PendulumError | undefined;

  constructor(
    private readonly registry: Registry,
    private readonly workers: WorkerPool,
    private readonly briefingOf: (simulation: string) => Briefing,
  ) {
    this.checks = new CheckQueue((call, onReturn) => workers.checker().send(call, undefined, onReturn));
  }

  route(call: RoutedCall): void {
    if (call.isOver) return;
    try {
      if (this.closedBy) throw this.closedBy;
      this.direct(call);
    } catch (error) {
      call.end(error as Error);
    }
  }

  close(reason: PendulumError): void {
    this.closedBy = reason;
    this.checks.endAll(reason);
  }

  private direct(call: RoutedCall): void {
    const { registry } = this;
    const { traits, heading, simulation } = call.origin;
    if (traits.needsNoSimulationWith && heading[traits.needsNoSimulationWith] !== undefined) {
      if (call.isHeavy) this.checks.add(call);
      else this.send(call, this.workers.light());
      return;
    }
    const source = traits.creates === 'simulation' ? undefined : registry.get(simulation);
    const newName = traits.creates && (source ? (heading.name ?? '') : simulation);
    const existing = newName === undefined || this.keptReservations.has(call) ? undefined : registry.find(newName);
    if (existing?.stage === 'unusable') throw alreadyExists(existing.name);
    // If the new one exists, only its worker knows whether this is a retry of the call that made it.
    const entry = existing ?? source;
    const isRenewal = entry?.stage === 'unusable' && traits.replacesAll && entry.name === DEFAULT_SIMULATION;
    if (!entry || isRenewal)
      this.send(call, registry.workerFor(call.isHeavy ? 'heavy' : 'light'), undefined, simulation);
    else this.sendOnceSettled(call, entry, existing ? undefined : newName);
  }

  private sendOnceSettled(call: RoutedCall, entry: Entry, newName: string | undefined): void {
    if (entry.stage === 'unusable' && entry.failure) throw entry.failure;
    if (entry.stage === 'settled' && entry.worker?.duty === 'light' && call.isHeavy && !call.hasAskedToMove) {
      call.hasAskedToMove = true;
      this.registry.move(entry, 'heavy');
    }
    if (entry.stage === 'settled' && entry.worker) this.send(call, entry.worker, entry, newName);
    else entry.wait(call.origin.id, () => this.route(call));
  }

  private send(call: RoutedCall, worker: WorkerHandle, entry?: Entry, newName?: string): void {
    const { registry } = this;
    const reserved = newName === undefined ? undefined : this.reserve(newName, worker);
    this.keptReservations.delete(call);
    // A stream may be slow to notice a move, and its place in the order does not matter.
    const [sentCount, heavyCount] = [Number(!call.isStream), Number(call.isHeavy)];
    if (entry)
      Object.assign(entry, { sentCount: entry.sentCount + sentCount, heavyCount: entry.heavyCount + heavyCount });
    worker.send(call, reserved && this.briefingOf(reserved.name), (isBounced) => {
      if (reserved?.stage === 'creating' && !reserved.failure && isBounced && !call.isOver) this.keep(call, reserved);
      else if (reserved) registry.endReservation(reserved);
      if (entry)
        Object.assign(entry, { sentCount: entry.sentCount - sentCount, heavyCount: entry.heavyCount - heavyCount });
      if (isBounced) this.route(call);
      if (entry) registry.placeIfDrained(entry);
    });
  }

  private keep(call: RoutedCall, reserved: Entry): void {
    reserved.setStage('creating', undefined);
    this.keptReservations.set(call, reserved);
    call.onEnd(() => {
      if (this.keptReservations.delete(call)) this.registry.endReservation(reserved);
    });
  }

  private reserve(name: string, worker: WorkerHandle): Entry {
    const { registry } = this;
    if (registry.find(name) ?? registry.size < LIMITS.simulations) return registry.reserve(name, worker);
    const message = `there are already ${LIMITS.simulations} simulations, which is the most allowed`;
    throw new PendulumError('RESOURCE_EXHAUSTED', message);
  }
}
