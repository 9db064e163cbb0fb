// A torque that is a cosine of the simulation's time.
import type { FieldTable } from '../../basics/field-table.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import { ANGLE_DOUBT, ANGLE_RANGE_RAD } from '../angle-range-and-doubt.js';
import type { Coordinate, Given } from '../coordinates/coordinate.js';
import { FREQUENCY_RANGE_HZ, Oscillator } from '../oscillator.js';
import type { Equations, Part } from '../part.js';

export class Drive implements Part {
  static readonly presence = 'driveTorque';
  static readonly pendulumFields = {
    driveTorque: {
      kind: 'number',
      unit: 'N·m',
      range: [-1e9, 1e9],
      default: 0,
      label: 'Drive torque',
      help: 'adds driveTorque·cos(2π·driveFrequency·t + drivePhase) to the torque',
    },
    driveFrequency: {
      kind: 'number',
      unit: 'Hz',
      range: FREQUENCY_RANGE_HZ,
      default: 0,
      label: 'Frequency',
      help: "the drive's frequency",
    },
    drivePhase: {
      kind: 'number',
      unit: 'rad',
      range: ANGLE_RANGE_RAD,
      default: 0,
      label: 'Phase',
      help: "the drive's phase at time 0",
      doubt: ANGLE_DOUBT,
    },
  } as const satisfies FieldTable;

  static readonly actsAtRest = (): boolean => true;

  readonly topology = 'drive';
  private readonly amplitude: InputPort;
  readonly oscillator: Oscillator;

  constructor(
    private readonly joint: Coordinate,
    given: Given<keyof typeof Drive.pendulumFields>,
    ports: Ports,
  ) {
    const amplitude = joint.forceUnit * given('driveTorque');
    this.amplitude = ports.input(amplitude);
    this.oscillator = new Oscillator(given('driveFrequency'), given('drivePhase'), ports);
    joint.swingingForce += Math.abs(amplitude);
    joint.frequency = Math.max(joint.frequency, this.oscillator.frequency);
  }

  express(equations: Equations): void {
    const [scale, shape] = [equations.number(this.amplitude), this.oscillator.wave(equations, 'cos')];
    equations.applyAtJoint(this.joint.index, { term: 'driveWork', scale, shape, lead: 1 });
  }
}
