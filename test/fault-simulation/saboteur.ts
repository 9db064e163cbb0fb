import { StopButton } from './stop-button.js';

const MOST_FAULTS = 13;
/** One more, and the master would give the simulation up. */
const MOST_WORKER_DEATHS = 2;
/** Either side of the 3 s after which an instance's pendulums move. */
const MOST_SHORT_OUTAGE_MS = 2_000;
const LONG_OUTAGE_MS = [3_500, 7_000];
const MOST_WALL_SKEW_MS = 5_000;
const MOST_HEALING_MS = 300_000;

/** Kills, freezes and cuts off parts of a cluster. Commits set it off, so that it strikes while work is being done. */
export class Saboteur {
  private faultsLeft = MOST_FAULTS;
  private unhealedCount = 0;
  private sideCount = 0;
  private readonly button;

  constructor(
    private readonly cluster,
    private readonly client,
    private readonly random,
    /** A real-time run would pause, and wait for somebody to resume it. */
    private readonly mayFillDisk,
  ) {
    this.button = new StopButton(cluster, client, random);
    const struckShare = random.between(0.08, 0.35);
    const { aroundCommit } = cluster;
    cluster.aroundCommit = (commit, batch) => {
      const isStruck = this.faultsLeft > 0 && random() < struckShare;
      const when = isStruck && random.pick(['before', 'after', 'soon', 'soon', 'soon', 'soon', 'soon', 'soon']);
      if (isStruck) this.faultsLeft--;
      if (when === 'before') this.crashMaster('master crashes just before a commit');
      aroundCommit(commit, batch);
      if (when === 'after') this.crashMaster('master crashes just after a commit');
      if (when === 'soon') this.later(10 ** random.between(-1, 3), () => this.strike());
    };
  }

  /** Starts nothing new, and waits for what it has broken to be back. */
  async retire() {
    this.faultsLeft = 0;
    await this.cluster.clock.until(() => this.unhealedCount === 0, MOST_HEALING_MS);
  }

  private strike() {
    const { cluster, random } = this;
    const instanceId = random.below(cluster.instances.length);
    random.pick([
      () => this.crashMaster('master crashes between commits'),
      () => this.crashMaster('master crashes between commits'),
      () => this.freeze(cluster.master.process, 'master freezes'),
      () => this.crashInstance(instanceId),
      () => this.freeze(cluster.instances[instanceId].process, 'instance freezes'),
      () => cluster.master.links[instanceId].break() && cluster.trace.count('broken streams', instanceId),
      () => this.moveSimulation(),
      () => this.holdUpWorker(),
      () => this.killWorker(),
      () => this.stopBroker(),
      () => this.mayFillDisk && this.fillDisk(),
      () => this.meanwhile(this.abandonSideSimulation()),
    ])();
  }

  /** While what has just been broken is away. */
  private overlap() {
    const { random } = this;
    if (random() < 0.3) this.later(10 ** random.between(-1, 3), () => this.meanwhile(this.button.pressAndRelease()));
    if (this.faultsLeft > 0 && random() < 0.2) {
      this.faultsLeft--;
      this.cluster.trace.count('overlaps');
      this.later(10 ** random.between(-1, 3), () => this.strike());
    }
  }

  /** As the master does by itself, but at any moment. */
  private moveSimulation() {
    const { cluster, random } = this;
    const { process, coordinator } = cluster.master;
    const { registry } = coordinator?.parts ?? {};
    if (!process.isRunning || registry.get('default').stage !== 'settled') return;
    registry.move(registry.get('default'), random.pick(['light', 'heavy']));
    cluster.trace.count('handovers');
    this.overlap();
  }

  private holdUpWorker() {
    const { defaultWorker: worker, trace } = this.cluster;
    if (!worker?.isIdle) return;
    worker.holdUp();
    trace.count('workers held up');
    this.breakFor(this.outageMs(), () => worker.letGo());
  }

  private killWorker() {
    const { cluster } = this;
    const { defaultWorker: worker, trace } = cluster;
    if (!worker || trace.counts['worker deaths'] >= MOST_WORKER_DEATHS) return;
    worker.kill();
    trace.count('worker deaths');
    this.countIfUnstored();
    this.overlap();
  }

  private countIfUnstored() {
    const { store, stopNotes, trace } = this.cluster;
    if (stopNotes.get('default')?.stop?.stopId !== store.head('default').interlock.round?.stopId)
      trace.count('unstored stops');
  }

  private fillDisk() {
    const { cluster } = this;
    if (cluster.isDiskFull) return;
    cluster.isDiskFull = true;
    cluster.trace.count('full disks');
    this.breakFor(this.outageMs(), () => (cluster.isDiskFull = false));
  }

  /** Stops another simulation, which is then deleted, or is lost with its master for not being durable. Its hold stays. */
  private async abandonSideSimulation() {
    const { cluster, client, random } = this;
    const simulation = `side-${this.sideCount++}`;
    const attempt = async (method, request = {}) => {
      const { process, coordinator } = cluster.master;
      const exit = new Promise((resolve) => process.onExit(resolve));
      const call = () => coordinator.call(method, { simulation, ...request }).catch((error) => error);
      const error = process.isRunning && (await Promise.race([call(), exit]));
      return error && process.isAlive && (error.code === undefined || error.code === 'NOT_FOUND');
    };
    await attempt('CreateSimulation', { scenario: { pendulums: [{}] }, durable: random() < 0.5 });
    cluster.broker.press(`pendulum/sim/${simulation}/collision/stop`);
    await client.sleep(10 ** random.between(1, 3));
    random.pick([() => this.stopBroker(), () => this.crashMaster('master crashes between commits'), () => 0])();
    while (!(await attempt('DeleteSimulation'))) await client.sleep(100);
    await this.button.letGo(simulation);
    cluster.trace.count('simulations abandoned');
  }

  private crashMaster(kind) {
    const { cluster, random } = this;
    if (!cluster.master.process.isAlive) return;
    cluster.master.process.kill();
    cluster.trace.count(kind);
    const { phase } = cluster.store.head('default').interlock;
    this.countIfUnstored();
    if (phase !== 'running') cluster.trace.count(`master crashes while ${phase}`);
    const wallSkewMs = Math.round(random.between(-MOST_WALL_SKEW_MS, MOST_WALL_SKEW_MS));
    this.breakFor(10 ** random.between(0, 3), () => cluster.startMaster(wallSkewMs));
  }

  private crashInstance(instanceId) {
    const { cluster } = this;
    const { process } = cluster.instances[instanceId];
    if (!process.isAlive) return;
    process.kill();
    cluster.trace.count('instance crashes', instanceId);
    this.breakFor(this.outageMs(), () => cluster.startInstance(instanceId));
  }

  private freeze(process, kind) {
    if (!process.isRunning) return;
    process.freeze();
    this.cluster.trace.count(kind, process.name);
    const frozenMs = this.outageMs();
    if (this.random() < 0.3) this.later(frozenMs / 2, () => this.cluster.broker.dropClientOf(process));
    this.breakFor(frozenMs, () => process.thaw());
  }

  private stopBroker() {
    const { broker, trace } = this.cluster;
    if (!broker.isUp) return;
    broker.stop();
    trace.count('broker outages');
    this.breakFor(this.outageMs(), () => {
      broker.start();
      // Before anyone has found the broker again.
      this.overlap();
    });
  }

  private outageMs() {
    const { random } = this;
    return random() < 0.4 ? random.between(...LONG_OUTAGE_MS) : random.between(1, MOST_SHORT_OUTAGE_MS);
  }

  private breakFor(outageMs, heal) {
    this.later(outageMs, heal);
    this.overlap();
  }

  private meanwhile(work) {
    this.unhealedCount++;
    work.catch((error) => this.cluster.violations.push(error.stack)).finally(() => this.unhealedCount--);
  }

  private later(delayMs, task) {
    this.unhealedCount++;
    this.cluster.clock.after(delayMs, () => {
      this.unhealedCount--;
      task();
    });
  }
}
