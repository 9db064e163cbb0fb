// The part of a recording that is fitted, on the model's clock.
import { badInput } from '../../../core/basics/errors.js';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { givenOf, hasPartFields } from '../../../core/model/part-fields.js';
import { isHoisted } from '../../../core/parts/length/length-fields.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { dependsOnTime } from '../../measures/mechanism-traits.js';
import { type Channel, LEAST_POINTS, type Recording } from '../../recordings/recording.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import type { Trace } from '../residual-model.js';
import { endTimeOf, middleOf, releaseTimeOf, within } from '../search/signal-estimates.js';
import { continuous } from './turns.js';

const MOST_SECONDS = 20_000;

/** s, on the recording's clock. */
export interface Span {
  fromTime?: number;
  toTime?: number;
}

export interface Run extends Omit<Recording, 'channels'> {
  /** s. The model's time 0, on the recording's clock. */
  startTime: number;
  /** An angle's values are as written. */
  traces: Trace[];
}

export function runOf(
  recording: Recording,
  scenario: ScenarioInput,
  ids: BodyId[],
  { fromTime, toTime = Infinity }: Span,
): Run {
  const warnings = [...recording.warnings];
  const { fileName, timeUnit } = recording;
  const shown = (seconds: number) => `${Number((seconds / timeUnit.size).toPrecision(12))} ${timeUnit.name}`;
  const cutTo = (start: number) =>
    recording.channels.map((channel) => {
      const part = within(channel, start, toTime);
      const { name, times } = channel;
      if (part.times.length < LEAST_POINTS)
        throw badInput(
          `${fileName}: ${name} has ${part.times.length} values between --from and --to, and ${LEAST_POINTS} are needed; it runs from ${shown(times[0])} to ${shown(times[times.length - 1])}`,
        );
      if (part.values.every((value) => value === part.values[0]))
        throw badInput(`${fileName}: ${name} never changes, so there is no motion to fit`);
      return part;
    });
  let channels = cutTo(fromTime ?? -Infinity);
  const { pendulums, carts, events, forces = [] } = new LocalEngine(scenario).simulation.scenario;
  const isTimed =
    events.length > 0 ||
    pendulums.some((pendulum) => pendulum.driveFrequency !== 0 || isHoisted(givenOf(pendulum))) ||
    forces.some(dependsOnTime) ||
    carts.some(({ shakeFrequency }) => shakeFrequency);
  const isLone = pendulums.length === 1 && carts.length + forces.length === 0 && !hasPartFields(pendulums[0]);
  const isFreeSwing = !isTimed && isLone && fromTime === undefined;
  const releaseTime = isFreeSwing ? releaseTimeOf(continuous(channels[0])) : undefined;
  if (releaseTime !== undefined && within(channels[0], releaseTime, toTime).times.length >= LEAST_POINTS) {
    channels = cutTo(releaseTime);
    warnings.push(
      `${fileName}:${channels[0].lines[0]}: the fit begins here, at ${shown(releaseTime)}, since before that the pendulum may not be swinging freely; --from chooses another start`,
    );
  }
  const startTime = Math.min(...channels.map(({ times }) => times[0]));
  if (isTimed && startTime !== 0)
    warnings.push(
      `the scenario's time 0 is put at the first value, at ${shown(startTime)}, and its drives, hoists, formulas and events count from there`,
    );
  const traces = channels.map((channel): Trace => ({
    ...channel,
    id: ids[channel.place],
    times: startTime === 0 ? channel.times : channel.times.map((time) => time - startTime),
  }));
  const seconds = endTimeOf(traces);
  if (seconds > MOST_SECONDS)
    throw badInput(
      `${fileName}: it lasts ${Math.round(seconds)} s, and a fit takes at most ${MOST_SECONDS}; check --time-unit, or give --to`,
    );
  const run = { fileName, timeUnit, startTime, traces, warnings };
  if (!isUpsideDown(traces)) return run;
  warnings.push(`${fileName}: y is least at the ends of the swing, so it is read as pointing down, as in a picture`);
  return {
    ...run,
    traces: traces.map((trace) => (trace.kind === 'y' ? { ...trace, values: trace.values.map((y) => -y) } : trace)),
  };
}

/** A bob rises as it swings out. */
function isUpsideDown(channels: Channel[]): boolean {
  const [x, y] = (['x', 'y'] as const).map((kind) => channels.find((channel) => channel.kind === kind));
  if (!x || !y) return false;
  const [middleX, middleY] = [middleOf(x), middleOf(y)];
  let [rise, atY] = [0, 0];
  for (let atX = 0; atX < x.times.length; atX++) {
    while (y.times[atY] < x.times[atX]) atY++;
    if (y.times[atY] === x.times[atX]) rise += (x.values[atX] - middleX) ** 2 * (y.values[atY++] - middleY);
  }
  return rise < 0;
}
