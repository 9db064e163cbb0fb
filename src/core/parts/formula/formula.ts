// A user's formula, added to one input of a body. Its work is booked with that input's.
import type { Expression, FormulaInput } from '../../formula/expression.js';
import { times } from '../../series/operations/arithmetic.js';
import { literal } from '../../series/operations/constants.js';
import type { InputPort, Lane, Ports } from '../../series/program-inputs-outputs.js';
import type { Coordinate } from '../coordinates/coordinate.js';
import type { Equations, Guard, Part, Step } from '../part.js';
import type { LanePose, Pose } from '../pose.js';
import { CompiledFormula, type Scope } from './compile-formula.js';
import { RootNode } from './smooth-functions.js';

/** A formula that keeps a piece shorter than this is next to a pole or the edge of its domain. */
const STRAINED_SECONDS = 1e-9;
const QUOTED_CHARACTERS = 80;

export interface WrittenFormula {
  id: string;
  input: FormulaInput;
  text: string;
  expression: Expression;
}

export class Formula implements Part {
  readonly topology: string;
  readonly guards: readonly Guard[];
  readonly input: FormulaInput;
  readonly size: number;
  /** For messages. */
  readonly name: string;
  private readonly compiled: CompiledFormula;
  private readonly value: InputPort;
  private readonly trusted: InputPort;

  constructor(
    { id, input, text, expression }: WrittenFormula,
    /** For a `hoistAcceleration`, the winch. */
    private readonly target: Coordinate,
    scope: Scope,
    ports: Ports,
  ) {
    this.input = input;
    this.compiled = new CompiledFormula(expression, scope, ports);
    this.guards = this.compiled.guards;
    this.size = this.compiled.size;
    this.topology = `${input} ${target.index} ${this.compiled.root.topology}`;
    const quoted = text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text;
    this.name = `the formula of force ${JSON.stringify(id)}, ${JSON.stringify(quoted)},`;
    [this.value, this.trusted] = [ports.input(), ports.input(Infinity)];
    target.formulas = [...target.formulas, this];
  }

  get steps(): readonly Step[] {
    return this.compiled.relays;
  }

  get opaqueInputs(): readonly InputPort[] {
    return this.compiled.strides.flatMap((stride) => (stride instanceof RootNode ? stride.exponentPort : []));
  }

  express(equations: Equations): void {
    const { input, target } = this;
    const { index, inputTerm, forceUnit } = target;
    const shape = this.compiled.root.seriesIn(equations);
    if (input === 'voltage') equations.addTo(index, input, shape);
    else if (inputTerm) equations.applyAtJoint(index, { term: inputTerm, scale: literal(forceUnit), shape });
    else equations.addTo(index, input, times(literal(forceUnit), shape));
  }

  /** In the input's own unit. */
  valueIn(pose: Pose): number {
    return this.compiled.root.valueIn(pose, false);
  }

  beginPiece(pose: LanePose): void {
    pose.lane.set(this.value, this.compiled.root.valueIn(pose, true));
  }

  /** After any guard was corrected, since the values of its functions depend on the signs. */
  followGuards(pose: LanePose): void {
    this.valueIn(pose);
  }

  trustedSeconds(lane: Lane, terms: number, wantedSeconds: number): number {
    let seconds = wantedSeconds;
    for (const stride of this.compiled.strides) seconds = stride.trustedSeconds(lane, terms, seconds);
    lane.set(this.trusted, seconds);
    return seconds;
  }

  complaint({ lane }: LanePose): string | undefined {
    const value = lane.get(this.value);
    if (!Number.isFinite(value)) return `${this.name} is not finite: it gives ${value}. ${DOMAIN_ADVICE}`;
    if (!this.compiled.relays.some((relay) => relay.chatters(lane))) return undefined;
    return `${this.name} switches back and forth without end, since its sign pushes its own argument back to 0. For dry friction use the field friction, which can stick; for a relay, use tanh with a steep slope`;
  }

  suspicion({ lane }: LanePose): string | undefined {
    if (this.compiled.strides.some((argument) => argument.overflowsIn(lane)))
      return `${this.name} has an exp that is too large for a number. For a smooth step, 1 / (1 + exp(u)) is (1 - tanh(u / 2)) / 2`;
    if (this.compiled.strides.length === 0 || lane.get(this.trusted) >= STRAINED_SECONDS) return undefined;
    return `${this.name} is about to be not finite, or changes too fast to follow. ${DOMAIN_ADVICE}`;
  }
}

const DOMAIN_ADVICE = 'Look for a division by 0, or for a log, a sqrt or a power of a number that is not above 0';
