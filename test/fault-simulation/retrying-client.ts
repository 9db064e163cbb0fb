import { PendulumError } from '../../src/core/basics/errors.js';
import { DISK_FULL } from './faulty-cluster.js';

const RETRY_MS = 100;
const JUMPS = ['Rewind', 'RestoreCheckpoint', 'Reset', 'LoadScenario'];
const GOING_BACK = [...JUMPS, 'Start'];

/** Sends one command at a time until it is answered, and holds each new master to what has been acknowledged. */
export class RetryingClient {
  /** How often a command that sets the time has been answered, and whether one is under way. */
  jumpCount = 0;
  isJumping = false;
  private acknowledged;
  /** The method of a command that a master has been given, and whose answer has not come. */
  private methodInDoubt;
  private sentCount = 0;

  constructor(
    private readonly cluster,
    private readonly random,
    private readonly mishapShare = 0,
  ) {
    cluster.onMasterStart = () => void this.checkRecovery();
  }

  /** Returns the reply, or `{ refusal }`. */
  async send(method, fields) {
    const { trace } = this.cluster;
    const requestId = `request-${this.sentCount++}`;
    trace.note(method, fields);
    this.isJumping = JUMPS.includes(method);
    const noteAnswer = method === 'Start' ? this.cluster.restarts.noteStart('default') : undefined;
    let reply;
    while (!(reply = await this.attempt(method, { ...fields, requestId })) || reply.refusal?.includes(DISK_FULL)) {
      trace.count('retries', requestId);
      await this.sleep(RETRY_MS);
    }
    trace.note('answered', reply.refusal ?? [reply.state?.time, reply.state?.stateHash]);
    this.methodInDoubt = undefined;
    if (this.isJumping) this.jumpCount++;
    this.isJumping = false;
    noteAnswer?.();
    if (!reply.refusal) this.acknowledged = { requestId, state: reply.state ?? this.acknowledged.state };
    return reply;
  }

  sleep(ms) {
    return new Promise((resolve) => this.cluster.clock.after(ms, resolve));
  }

  /** Returns nothing if the master died, the reply was lost or the client lost patience. */
  private async attempt(method, request) {
    const { cluster, random } = this;
    await this.sleep(cluster.network.delayMs());
    const { process, coordinator } = cluster.master;
    if (!process.isRunning) return undefined;
    const mishap = random() < this.mishapShare && random.pick(['lost reply', 'deadline', 'hang-up unnoticed']);
    const controller = new AbortController();
    return new Promise((resolve) => {
      const answer = (reply) => resolve(process.isAlive && mishap !== 'lost reply' ? reply : undefined);
      process.onExit(resolve);
      this.methodInDoubt = method;
      coordinator
        .call(method, request, controller.signal)
        .then(answer, ({ code, message }) =>
          answer(code === 'UNAVAILABLE' ? undefined : { refusal: `${code}: ${message}` }),
        );
      if (!mishap) return;
      cluster.clock.after(10 ** random.between(-1, 2.5), () => {
        resolve(undefined);
        if (mishap === 'deadline') process.run(() => controller.abort(new PendulumError('DEADLINE_EXCEEDED', '')));
      });
    });
  }

  private async checkRecovery() {
    const { cluster, acknowledged, methodInDoubt } = this;
    if (!acknowledged) return;
    const { requestId, state: before } = acknowledged;
    const hasReceipt = cluster.store.receipts('default').some((receipt) => receipt.requestId === requestId);
    const after = await cluster.state();
    if (!after || this.acknowledged !== acknowledged || this.methodInDoubt !== methodInDoubt) return;
    cluster.trace.count('recoveries checked');
    const isBehind = after.time < before.time || after.collisionCount < before.collisionCount;
    const mustBeSame = before.mode === 'manual' && methodInDoubt === undefined;
    const problems = [
      !hasReceipt && 'has no receipt',
      after.timeline <= before.timeline && `is still on timeline ${after.timeline}`,
      isBehind && !GOING_BACK.includes(methodInDoubt) && `is back at ${after.time} s`,
      mustBeSame && after.stateHash !== before.stateHash && 'has another hash',
    ];
    for (const problem of problems.filter(Boolean))
      cluster.violations.push(`${requestId} was acknowledged at ${before.time} s, but the next master ${problem}`);
  }
}
