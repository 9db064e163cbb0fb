// The simulation behind a Gymnasium environment. It is stepped as a master's is, by StepPacked or by Step.
import { base64Of, BYTES_PER_DOUBLE } from '../../core/basics/containers/packed-doubles.js';
import { compareInstants, type Instant } from '../../core/basics/time.js';
import { type Command, commandOfStep } from '../../core/engine/commands.js';
import { endOfPackedStep, packedOutcomeOf } from '../../core/engine/control-loop/packed-step.js';
import { Simulation } from '../../core/engine/simulation.js';
import type { Inputs } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { EngineState } from '../../core/model/state-types.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';
import type { Exchanger } from '../held.js';

// pendulum_cluster/envs/local.py is the other end of these two layouts.
/** Whether to restart, whether to hash, the seconds or NaN, and the bytes of each of the four arrays that follow. */
const REQUEST_HEAD_DOUBLES = 7;
/** The time, and the hash as 16 letters. The true states follow, and then any measured ones. */
const REPLY_HEAD_DOUBLES = 3;
const PACKED_FIELDS = ['torques', 'cartInputs', 'pendulumResets', 'cartResets'] as const;

export class HeldEnvironment implements Exchanger {
  private local: LocalEngine;
  /** Apart from the engine, which a failure puts out of reach. */
  private scenario: Scenario;
  private reply = new Float64Array(0);
  private replyBytes = Buffer.alloc(0);

  constructor(local: LocalEngine) {
    this.local = local;
    this.scenario = local.simulation.scenario;
  }

  get simulation(): Simulation {
    return this.local.simulation;
  }

  load(local: LocalEngine): EngineState {
    this.local = local;
    this.scenario = local.simulation.scenario;
    return this.simulation.state({ limit: Infinity });
  }

  step(inputs: Partial<Inputs>): EngineState {
    const { simulation } = this;
    simulation.requireStarted();
    const command = commandOfStep(inputs);
    if (command) this.local.apply(command);
    this.moveTo(simulation.endOfStep(undefined));
    return simulation.state({ limit: Infinity });
  }

  exchange(request: Float64Array): Float64Array {
    if (request[0]) this.local = new LocalEngine(Simulation.load(this.scenario));
    const { simulation } = this;
    simulation.requireStarted();
    this.local.apply(packedCommandIn(request));
    this.moveTo(endOfPackedStep(simulation, Number.isNaN(request[2]) ? undefined : request[2]));
    return this.replyOf(packedOutcomeOf(simulation, request[1] !== 0));
  }

  private moveTo(target: Instant): void {
    const { local, simulation } = this;
    const { control } = simulation;
    while (control.isRunning && (control.isReturnDue || compareInstants(simulation.now, target) < 0))
      local.tickToward(target);
    simulation.takeNews();
  }

  private replyOf(outcome: ReturnType<typeof packedOutcomeOf>): Float64Array {
    const { time, stateHash, pendulums, carts, measuredPendulums, measuredCarts } = outcome;
    const stateBytes = pendulums.length + carts.length;
    const start = BYTES_PER_DOUBLE * REPLY_HEAD_DOUBLES;
    const byteCount = start + (measuredPendulums ? 2 : 1) * stateBytes;
    if (this.replyBytes.length !== byteCount) {
      this.reply = new Float64Array(byteCount / BYTES_PER_DOUBLE);
      this.replyBytes = Buffer.from(this.reply.buffer);
    }
    const { reply, replyBytes } = this;
    reply[0] = time;
    if (stateHash) replyBytes.write(stateHash, BYTES_PER_DOUBLE, 'latin1');
    replyBytes.set(pendulums, start);
    replyBytes.set(carts, start + pendulums.length);
    if (measuredPendulums) replyBytes.set(measuredPendulums, start + stateBytes);
    if (measuredCarts) replyBytes.set(measuredCarts, start + stateBytes + pendulums.length);
    return reply;
  }
}

function packedCommandIn(request: Float64Array): Command {
  const command: Command = { type: 'set-packed' };
  let startByte = request.byteOffset + BYTES_PER_DOUBLE * REQUEST_HEAD_DOUBLES;
  PACKED_FIELDS.forEach((field, index) => {
    const byteCount = request[REQUEST_HEAD_DOUBLES - PACKED_FIELDS.length + index];
    if (byteCount > 0) command[field] = base64Of(new Uint8Array(request.buffer, startByte, byteCount));
    startByte += byteCount;
  });
  return command;
}
