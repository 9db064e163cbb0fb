// A student's file as a data logger writes it: the times, and what the engine's sensors read.
import { badInput } from '../../core/basics/errors.js';
import { isArm } from '../../core/model/cart-fields.js';
import { type BodyId, DEFAULT_LOOP, delaySamplesOf, describeBody } from '../../core/model/control-loop-types.js';
import type { Sensor } from '../../core/model/control-loop-types.js';
import { bodiesAddedBy } from '../../core/model/event-kinds.js';
import { LEAST_RAD_PER_SECOND } from '../../core/model/swing-types.js';
import { labelOf, type ShownUnit, type ShownUnits } from '../../core/scenario/display-units.js';
import { withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { MOST } from '../recordings/limits.js';
import { LEAST_POINTS } from '../recordings/recording.js';
import { LocalEngine } from '../runs/in-process-engine.js';
import { runWithoutSwings } from '../runs/run-scenario.js';
import { refuseEndless } from '../runs/run-wide-settings.js';
import type { Sample } from '../runs/types.js';
import { type Axis, axisThrough } from '../sweeps/parse-axis.js';
import { fixed, rounded } from '../text-tables.js';
import type { Apparatus, Bench, Measurements } from './apparatus.js';
import { type ClassSetOptions, MOST_IN_A_SET } from './options.js';

const TIME_DECIMALS = 9;
const MOST_DECIMALS = 12;
/** Rounding to this share of the noise adds nothing that could be seen. */
const PRINTED_SHARE_OF_NOISE = 0.01;

interface SensorColumn {
  id: BodyId;
  sensor: Sensor;
  heading: string;
  unit: ShownUnit;
}

export class SensorRecording implements Apparatus {
  readonly scenario: ScenarioInput;
  readonly warnings: string[] = [];
  private readonly mayBeExact: boolean;

  constructor(
    written: ScenarioInput,
    axes: readonly Axis[],
    { rate, noise, maxTime }: ClassSetOptions,
    private readonly units: ShownUnits,
  ) {
    const given = [
      ['--rate', 'control.rate', rate],
      ['--noise', 'sensor.noise', noise],
      ['--max-time', 'maxTime', maxTime],
    ] as const;
    for (const [flag, name, value] of given)
      if (value !== undefined && axes.some((axis) => axis.name === name))
        throw badInput(`${flag} and --scatter both set ${name}`);
    if (written.control?.lockstep || written.control?.mqtt)
      this.warnings.push('the scenario is meant for a controller, but these are recordings of its motion with none');
    const scenario = {
      ...written,
      control: { rate: rate ?? written.control?.rate ?? DEFAULT_LOOP.rate },
      ...(maxTime !== undefined && { maxTime }),
    };
    this.scenario =
      noise === undefined ? scenario : withValues(scenario, [axisThrough('sensor.noise', [noise], scenario)], [noise]);
    this.mayBeExact = noise === 0;
  }

  requireMeasurable(scenario: ScenarioInput, copyCount: number): void {
    refuseEndless(scenario);
    const { columns, rate, maxTime, rowCount } = this.layoutOf(scenario);
    if (columns.length === 0)
      throw badInput(
        'the scenario has no sensor, so there is nothing to record; give a pendulum one, such as "sensor: { noise: 0.5 deg }", ' +
          'or give --noise 0.5deg, or --lengths for a table of timed swings',
      );
    const exact = columns.find(({ sensor }) => !sensor.noise && !sensor.resolution);
    if (exact && !(this.mayBeExact && typeof exact.id === 'number'))
      throw badInput(
        `the sensor of ${describeBody(exact.id)} has neither noise nor resolution, so its readings would be exact; give it one` +
          (typeof exact.id === 'number' ? ', or give --noise 0 if that is meant' : ''),
      );
    const size = `${maxTime} s at ${rate} Hz make ${rowCount} rows`;
    if (rowCount < LEAST_POINTS)
      throw badInput(`${size}, and a recording needs ${LEAST_POINTS}; raise --max-time or --rate`);
    if (rowCount >= MOST.lines)
      throw badInput(`${size}, and a recording may have ${MOST.lines - 1}; lower --max-time or --rate`);
    if (columns.length >= MOST.columns)
      throw badInput(`the scenario has ${columns.length} sensors, and a recording may have ${MOST.columns - 1}`);
    const totals = { readings: copyCount * rowCount * columns.length, seconds: Math.ceil(copyCount * maxTime) };
    for (const name of ['readings', 'seconds'] as const)
      if (totals[name] > MOST_IN_A_SET[name])
        throw badInput(
          `the set would have ${totals[name]} ${name}, and may have ${MOST_IN_A_SET[name]}; lower --copies or --max-time`,
        );
  }

  hasRandomErrors(scenario: ScenarioInput): boolean {
    return this.layoutOf(scenario).columns.some(({ sensor }) => sensor.noise);
  }

  describe(scenario: ScenarioInput): string {
    const { columns } = this.layoutOf(scenario);
    const [first] = columns;
    return `what ${columns.length > 1 ? `${columns.length} sensors` : `the sensor of ${describeBody(first.id)}`} read`;
  }

  async measure({ scenario, signal }: Bench): Promise<Measurements> {
    const { columns, rate, firstSample } = this.layoutOf(scenario);
    const rows = [['time (s)', ...columns.map(({ heading }) => heading)]];
    const printers = columns.map(printerOf);
    let hasMoved = false as boolean;
    const onSample = ({ time, pendulums, carts }: Sample): void => {
      const readings = new Map<BodyId, number | undefined>();
      for (const { id, measuredAngle } of pendulums) readings.set(id, measuredAngle);
      for (const { id, measuredAngle, measuredPosition } of carts) readings.set(id, measuredAngle ?? measuredPosition);
      hasMoved ||=
        pendulums.some(({ angularVelocity }) => Math.abs(angularVelocity) > LEAST_RAD_PER_SECOND) ||
        carts.some(({ velocity }) => velocity !== 0);
      const cells = columns.map(({ id }, place) => printers[place](readings.get(id)));
      rows.push([String(rounded(time, TIME_DECIMALS)), ...cells]);
    };
    const pendulums = columns.flatMap(({ id }) => (typeof id === 'number' ? id : []));
    const samplers = [{ rate, fromTime: firstSample / rate, pendulums, onSample }];
    const { warnings, collisionCount, onCollision } = await runWithoutSwings(scenario, { samplers, signal });
    if (!hasMoved) warnings.push('nothing moves, so it holds only noise; give a pendulum an angle to start from');
    if (collisionCount > 0 && onCollision !== 'bounce')
      warnings.push(`a collision interrupts the motion, since onCollision is ${onCollision}`);
    return { rows, warnings };
  }

  private layoutOf(input: ScenarioInput) {
    const { pendulums, carts, events, maxTime, control = DEFAULT_LOOP } = new LocalEngine(input).simulation.scenario;
    const bodies = [...pendulums, ...carts, ...bodiesAddedBy(events)];
    const pendulumCount = new Set(bodies.map(({ id }) => id).filter((id) => typeof id === 'number')).size;
    const columns = new Map<BodyId, SensorColumn>();
    for (const body of bodies) {
      const { id, sensor } = body;
      if (!sensor) continue;
      const isOnRail = 'position' in body && !isArm(body);
      const unit = this.units.of(isOnRail ? 'cm' : 'rad');
      const ofPendulum = pendulumCount > 1 ? `angle ${id}` : 'angle';
      const name = typeof id === 'number' ? ofPendulum : `${isOnRail ? 'position' : 'angle'} of ${id}`;
      columns.set(id, { id, sensor, unit, heading: labelOf(name, unit) });
    }
    const { rate } = control;
    // Until its delay is over a sensor repeats its first reading, which is no measurement of the motion.
    const firstSample = Math.max(0, ...[...columns.values()].map(({ sensor }) => delaySamplesOf(sensor, rate)));
    const rowCount = Math.max(0, Math.floor(rounded(maxTime * rate)) + 1 - firstSample);
    return { columns: [...columns.values()], rate, maxTime, firstSample, rowCount };
  }
}

/** A body that is not there has a blank. */
function printerOf({ sensor: { noise, resolution }, unit }: SensorColumn): (reading: number | undefined) => string {
  const noiseDecimals = Math.ceil(-Math.log10((PRINTED_SHARE_OF_NOISE * (noise ?? 0)) / unit.size));
  const print = (value: number) =>
    resolution
      ? String(Number(value.toPrecision(MOST_DECIMALS)))
      : fixed(value, Math.max(0, Math.min(MOST_DECIMALS, noiseDecimals)));
  return (reading) => (reading === undefined ? '' : print(reading / unit.size));
}
