import { SimulationWorker } from '../../src/cluster/coordinator/simulation/worker.js';
import { forwarding, invoke } from '../../src/cluster/coordinator/worker-messages.js';

/** A worker of a simulated master. It can be held up, as by another simulation's work, and can die alone. */
export class FaultyWorker {
  readonly link;
  readonly worker;
  private hasDied = false;
  /** What has reached it, in order. */
  private readonly tasks = [];
  private isHeldUp = false;
  private isDraining = false;

  constructor(
    private readonly process,
    clock,
    storesFor,
    [setup, events, onDeath],
  ) {
    const after = (delayMs, task) => {
      let isCancelled = false;
      const cancel = clock.after(delayMs, () => this.run(() => isCancelled || task()));
      return () => {
        isCancelled = true;
        cancel();
      };
    };
    // As between threads, nothing is shared.
    const outbox = forwarding(
      (method, parameters) => this.isAlive && invoke(events, method, structuredClone(parameters)),
    );
    this.worker = new SimulationWorker(setup, outbox, { clock: { ...clock, after }, ...storesFor(this) });
    this.onDeath = onDeath;
    this.link = {
      commands: forwarding((method, parameters) => {
        const copies = structuredClone(parameters);
        this.tasks.push(() => invoke(this.worker, method, copies));
        queueMicrotask(() => this.catchUp());
      }),
      terminate: async () => void (this.hasDied = true),
    };
  }

  get isAlive() {
    return this.process.isAlive && !this.hasDied;
  }

  get isIdle() {
    return this.isAlive && !this.isHeldUp && this.tasks.length === 0;
  }

  holdUp() {
    this.isHeldUp = true;
  }

  letGo() {
    this.isHeldUp = false;
    this.catchUp();
  }

  catchUp() {
    this.process.run(() => this.drain());
  }

  kill() {
    this.hasDied = true;
    this.process.after(0, () => this.onDeath('it was killed'));
  }

  private run(task) {
    this.tasks.push(task);
    this.drain();
  }

  private drain() {
    if (this.isDraining) return;
    this.isDraining = true;
    while (this.tasks.length > 0 && this.isAlive && !this.isHeldUp) this.tasks.shift()();
    this.isDraining = false;
  }
}
