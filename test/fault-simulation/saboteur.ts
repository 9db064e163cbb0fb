const MOST_FAULTS = 10;
/** Either side of the 3 s after which an instance's pendulums move. */
const MOST_SHORT_OUTAGE_MS = 2_000;
const LONG_OUTAGE_MS = [3_500, 7_000];
const MOST_WALL_SKEW_MS = 5_000;

/** Kills, freezes and cuts off parts of a cluster. Commits set it off, so that it strikes while work is being done. */
export class Saboteur {
  private faultsLeft = MOST_FAULTS;
  private unhealedCount = 0;

  constructor(
    private readonly cluster,
    private readonly random,
  ) {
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
    await this.cluster.clock.until(() => this.unhealedCount === 0);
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
      () => this.stopBroker(),
    ])();
  }

  private crashMaster(kind) {
    const { cluster, random } = this;
    if (!cluster.master.process.isAlive) return;
    cluster.master.process.kill();
    cluster.trace.count(kind);
    const { phase } = cluster.store.head('default').interlock;
    if (phase !== 'running') cluster.trace.count(`master crashes while ${phase}`);
    const wallSkewMs = Math.round(random.between(-MOST_WALL_SKEW_MS, MOST_WALL_SKEW_MS));
    this.later(10 ** random.between(0, 3), () => cluster.startMaster(wallSkewMs));
  }

  private crashInstance(instanceId) {
    const { cluster } = this;
    const { process } = cluster.instances[instanceId];
    if (!process.isAlive) return;
    process.kill();
    cluster.trace.count('instance crashes', instanceId);
    this.later(this.outageMs(), () => cluster.startInstance(instanceId));
  }

  private freeze(process, kind) {
    if (!process.isRunning) return;
    process.freeze();
    this.cluster.trace.count(kind, process.name);
    this.later(this.outageMs(), () => process.thaw());
  }

  private stopBroker() {
    const { broker, trace } = this.cluster;
    if (!broker.isUp) return;
    broker.stop();
    trace.count('broker outages');
    this.later(this.outageMs(), () => broker.start());
  }

  private outageMs() {
    const { random } = this;
    return random() < 0.4 ? random.between(...LONG_OUTAGE_MS) : random.between(1, MOST_SHORT_OUTAGE_MS);
  }

  private later(delayMs, task) {
    this.unhealedCount++;
    this.cluster.clock.after(delayMs, () => {
      this.unhealedCount--;
      task();
    });
  }
}
