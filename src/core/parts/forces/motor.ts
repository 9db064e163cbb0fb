// A direct-current motor at a joint. With the rotor's speed Ω in proportion to the joint's,
//   inductance·i′ = voltage − resistance·i − torqueConstant·Ω      the rotor's torque = torqueConstant·i
// Times i, the first says that the supply's power goes to the coil's field, to its heat, and through the rotor to the joint.
import type { FieldTable } from '../../basics/field-table.js';
import type { Energies } from '../../basics/physics/energy-ledger.js';
import { CORE_UNITS_PER_JOULE } from '../../basics/physics/unit-factors.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import { minus, over, plus, times } from '../../series/operations/arithmetic.js';
import { literal, ONE, ZERO } from '../../series/operations/constants.js';
import type { Coordinate, Given } from '../coordinates/coordinate.js';
import type { Equations, Part, Readings } from '../part.js';
import type { OwnState } from '../own-state.js';
import type { Pose } from '../pose.js';
import type { Site } from './joint-force-kind.js';
import type { FormulaInput } from '../../formula/expression.js';

/** Of inductance / resistance. A piece of flight covers about eight of these, so this bounds the work of a tick. */
const SHORTEST_COIL_SECONDS = 1e-5;
/** So many radians are as large an error as an ampere. */
const RADIANS_PER_AMPERE = 1;

// prettier-ignore
const MEMBERS = {
  resistance: { unit: 'Ω', range: [1e-6, 1e9], isNeeded: true, label: 'Resistance', help: "the coil's resistance" },
  torqueConstant: { unit: 'N·m/A', range: [1e-9, 1e6], isNeeded: true, label: 'Torque constant', help: "the rotor's torque for each ampere" },
  inductance: { unit: 'H', range: [0, 1e6], default: 0, label: 'Inductance', help: "the coil's inductance; at 0 the current follows at once" },
  gearRatio: { range: [-1e6, 1e6], default: 1, label: 'Gear ratio', help: "the rotor's turns for one of the joint or the pinion" },
  radius: { unit: 'cm', range: [0.001, 1e6], label: 'Pinion', help: "the pinion's radius, which a cart needs" },
  inertia: { unit: 'kg·m²', range: [0, 1e12], default: 0, label: 'Rotor inertia', help: "the rotor's moment of inertia" },
} as const;

const FIELDS = {
  voltage: { kind: 'number', unit: 'V', range: [-1e6, 1e6], label: 'Voltage', help: 'across the motor; 0 if absent' },
  current: {
    kind: 'number',
    unit: 'A',
    range: [-1e6, 1e6],
    label: 'Current',
    help: 'through a motor with an inductance; 0 if absent',
  },
  motor: { kind: 'group', members: MEMBERS, label: 'Motor', help: 'a direct-current motor at the joint' },
} as const satisfies FieldTable;

type Field = 'voltage' | 'current' | `motor.${keyof typeof MEMBERS}`;

const NUMBERS = ['voltage', 'resistance', 'inductance', 'coupling', 'inertia'] as const;

export class Motor implements Part {
  static readonly presence = 'motor.resistance';
  static readonly pendulumFields = FIELDS;
  static readonly cartFields = FIELDS;
  static readonly readings = { current: { isStateWith: 'motor.inductance' } } as const;
  static readonly energyTerms = {
    supplyWork: { brief: "motors' supplies", label: "Work of motors' supplies" },
    coilLoss: { brief: 'heat in coils', label: 'Heat in coils' },
    coil: { brief: 'of it in coils', label: 'Of that, in coils' },
  };

  static readonly actsAtRest = (given: Given<Field>): boolean => given('voltage') !== 0 || given('current') !== 0;

  static problemOf(given: Given<Field | 'string'>, kind: Site): string | undefined {
    const [resistance, inductance] = [given('motor.resistance'), given('motor.inductance')];
    const [radius, current] = [given('motor.radius'), given('current')];
    if (resistance === 0) {
      const idle = (['voltage', 'current'] as const).find((field) => given(field) !== 0);
      return idle && `${idle} is ${given(idle)}, but there is no motor; give it one, or leave ${idle} out`;
    }
    if (kind === 'servo')
      return 'motor is given, but a cart with no mass, or an arm with no inertia, is a servo, which no force moves; give it one';
    if (given('string') !== 0) return 'motor is given, but a string passes on no torque; put the motor on a rod';
    if (kind === 'cart' && radius === 0) return "motor.radius is missing; a motor on a cart needs its pinion's, in cm";
    if (kind !== 'cart' && radius !== 0)
      return `motor.radius is ${radius}, but only a motor on a cart has a pinion, and an arm's has none; leave it out`;
    if (given('motor.gearRatio') === 0) return 'motor.gearRatio is 0, which turns nothing; for no gears it is 1';
    if (inductance === 0 && current !== 0)
      return `current is ${current}, but with no motor.inductance it follows from the voltage and the speed; leave it out`;
    if (inductance !== 0 && inductance / resistance < SHORTEST_COIL_SECONDS * (1 - Number.EPSILON))
      return `motor.inductance is ${inductance}, which with a resistance of ${resistance} Ω settles too fast to follow; inductance / resistance must be at least ${SHORTEST_COIL_SECONDS} s. With 0, the current follows at once`;
    return undefined;
  }

  readonly topology: string;
  readonly ownStates: readonly Required<OwnState>[];
  /** `coupling` is the volts for a unit of the joint's speed, and `inertia` the rotor's as the joint feels it. */
  private readonly numbers: Record<(typeof NUMBERS)[number], number>;
  private readonly firstPort: InputPort;
  /** The joint's `swingingForce` without this motor's. */
  private readonly otherForce: number;

  constructor(
    private readonly joint: Coordinate,
    given: Given<Field>,
    ports: Ports,
  ) {
    const [voltage, resistance, inductance] = [given('voltage'), given('motor.resistance'), given('motor.inductance')];
    const rotorRadians = given('motor.gearRatio') / (joint.turns ? 1 : given('motor.radius'));
    const coupling = given('motor.torqueConstant') * rotorRadians;
    const inertia = CORE_UNITS_PER_JOULE * given('motor.inertia') * rotorRadians * rotorRadians;
    this.numbers = { voltage, resistance, inductance, coupling, inertia };
    this.firstPort = ports.inputs.length;
    for (const name of NUMBERS) ports.input(this.numbers[name]);
    this.topology = inductance === 0 ? 'motor' : 'motor with inductance';
    this.ownStates = inductance === 0 ? [] : [{ field: 'current', start: ports.input(), series: ports.output() }];

    joint.jointInertia += inertia;
    this.otherForce = joint.swingingForce;
    this.setInput('voltage', voltage, ports);
    // The joint feels a quick coil as damping, and a slow one as a spring. The coil's own decay is left out of the pace:
    // its series is followed anyway, and once it has settled it asks for no short pieces.
    const damping = (CORE_UNITS_PER_JOULE * coupling * coupling) / resistance;
    if (damping * inductance <= resistance * (joint.inertia + inertia)) joint.damping += damping;
    else joint.stiffness += (damping * resistance) / inductance;
  }

  portOf(input: FormulaInput): InputPort | undefined {
    return input === 'voltage' ? this.firstPort + NUMBERS.indexOf(input) : undefined;
  }

  setInput(input: FormulaInput, voltage: number, { inputs }: Ports): void {
    const [port, { numbers }] = [this.portOf(input), this];
    if (port === undefined) return;
    numbers.voltage = inputs[port] = voltage;
    const stallForce = CORE_UNITS_PER_JOULE * Math.abs((numbers.coupling * voltage) / numbers.resistance);
    this.joint.swingingForce = this.otherForce + stallForce;
  }

  express(equations: Equations): void {
    const { index } = this.joint;
    const [voltage, resistance, inductance, coupling, inertia] = NUMBERS.map((_, at) =>
      equations.number(this.firstPort + at),
    );
    const added = equations.addedTo(index, 'voltage');
    const acrossCoil = minus(plus(voltage, added), times(coupling, equations.jointSpeed(index)));
    const state = this.ownStates.at(0);
    const current = state
      ? equations.integrate(state, RADIANS_PER_AMPERE, (now) =>
          times(over(ONE, inductance), minus(acrossCoil, times(resistance, now))),
        )
      : over(acrossCoil, resistance);
    const joule = literal(CORE_UNITS_PER_JOULE);
    equations.exertAtJoint(index, times(times(joule, coupling), current));
    equations.addInertiaAtJoint(index, inertia);
    equations.book('supplyWork', { scale: times(joule, voltage), a: ONE, b: current });
    if (added !== ZERO) equations.book('supplyWork', { scale: joule, a: added, b: current, lead: 1 });
    equations.publish(index, 'current', current);
    equations.book('coilLoss', { scale: times(joule, resistance), a: current, b: current, lead: 1 });
  }

  addEnergy(pose: Pose, out: Energies): void {
    const { inductance, inertia } = this.numbers;
    const [speed, current] = [pose.jointSpeedOf(this.joint), inductance === 0 ? 0 : this.currentIn(pose)];
    out.kinetic += 0.5 * inertia * speed * speed;
    out.hold('coil', 0.5 * CORE_UNITS_PER_JOULE * inductance * current * current);
  }

  report(pose: Pose, out: Readings): void {
    // Adding 0 turns −0 into 0.
    out.current = this.currentIn(pose) + 0;
  }

  private currentIn(pose: Pose): number {
    const { voltage, resistance, coupling } = this.numbers;
    const state = this.ownStates.at(0);
    if (state) return pose.stateOf(state);
    return (voltage + this.joint.addedIn(pose, 'voltage') - coupling * pose.jointSpeedOf(this.joint)) / resistance;
  }
}
