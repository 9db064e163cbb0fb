// Runs that are each some pendulums that cannot collide, and nothing else, are flown as one simulation in which they
// pass through each other. They then share the kernel's lanes and a tick's fixed cost, and each has the bits that it
// would have alone.
import { PendulumError } from '../../core/basics/errors.js';
import { type Instant, NEVER, secondsOf } from '../../core/basics/time.js';
import { pendulumStateAt } from '../../core/dynamics/bodies/pendulum-state.js';
import { StateHash } from '../../core/engine/reports/state-hash.js';
import type { World } from '../../core/engine/world.js';
import { pendulumIdsIn, withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { Inquiry, readQuestions, secondsInto } from '../questions/inquiry.js';
import { LocalEngine } from '../runs/in-process-engine.js';
import { runScenario } from '../runs/run-scenario.js';
import type { GridPoint } from './grid.js';
import { formulasOf, measuresSwings } from './options.js';
import type { Ending } from './result-rows.js';
import { type Outcome, outcomeOf, questionsOf, type SweepPlan } from './run-one-point.js';

/** Taking runs out regroups the others, so the finished fly on until they are this share. */
const FINISHED_SHARE = 0.1;

function isPlain({ simulation }: LocalEngine, hasSwings: boolean): boolean {
  const { bodies } = simulation.world;
  const { pendulums, springs, events, control, pegs, forces, parameters, onCollision } = simulation.scenario;
  const { pendulumSlots: slots } = bodies;
  const hasMore = events.length + springs.length > 0 || (control ?? pegs ?? forces ?? parameters) !== undefined;
  if (hasMore || bodies.slotCount > slots.length || pendulums.some(({ actuator, sensor }) => actuator ?? sensor))
    return false;
  if (hasSwings) return slots.length === 1 && bodies.loneSlots.length === 1;
  if (slots.some((slot) => bodies.partFieldsIn(slot))) return false;
  return (
    onCollision === 'pass-through' || slots.every((a, at) => slots.slice(at + 1).every((b) => !bodies.mayTouch(a, b)))
  );
}

/** For a point that is known to be runnable. */
export function mayRunSideBySide({ scenario, targets, options }: SweepPlan, point: GridPoint): boolean {
  const { section, sectionAt, carry, energy, check, controller, measure = [] } = options;
  const hasSwings = measuresSwings(options);
  if (check || controller !== undefined) return false;
  if (section || carry || (sectionAt ?? energy) !== undefined || measure.includes('lyapunov')) return false;
  if (
    targets.some(({ owner, field }) => owner === 'scenario' && field !== 'restitution') ||
    (hasSwings && formulasOf(options).length > 0)
  )
    return false;
  return isPlain(new LocalEngine(withValues(scenario, targets, point)), hasSwings);
}

/** Nothing if any of them is not plain after all, or fails. Run one by one, they will say which. */
export async function outcomesSideBySide(plan: SweepPlan, points: GridPoint[]): Promise<Outcome[] | undefined> {
  const scenarios = points.map((point) => withValues(plan.scenario, plan.targets, point));
  try {
    return measuresSwings(plan.options) ? await withSwings(plan, scenarios) : withQuestions(plan, scenarios);
  } catch (error) {
    if (error instanceof PendulumError) return undefined;
    throw error;
  }
}

function endingOf(time: number, pendulums: Ending['pendulums']): Ending {
  const hash = new StateHash();
  hash.add(time);
  for (const { angle, angularVelocity } of pendulums) for (const value of [angle, angularVelocity]) hash.add(value);
  return { pendulums, carts: [], collisionCount: 0, stateHash: hash.toString() };
}

async function withSwings({ options }: SweepPlan, scenarios: ScenarioInput[]): Promise<Outcome[] | undefined> {
  const members = scenarios.map((scenario) => new LocalEngine(scenario));
  if (!members.every((member) => isPlain(member, true))) return undefined;
  const starts = members.map(({ simulation }) => simulation.scenario.pendulums[0]);
  const { time, pendulums } = await runScenario(
    {
      maxTime: members[0].simulation.scenario.maxTime,
      onCollision: 'pass-through',
      pendulums: starts.map((start, id) => ({ ...start, id })),
    },
    { everySwing: options.swing === 'all' },
  );
  return pendulums.map((pendulum, index) =>
    outcomeOf(
      { ...endingOf(time, [{ ...pendulum, id: starts[index].id }]), warnings: members[index].warnings },
      options,
    ),
  );
}

/** Each run's ids come after those of the last. */
function together(scenarios: ScenarioInput[], idCount: number): ScenarioInput {
  const pendulums = scenarios.flatMap(({ pendulums: own = [] }, index) =>
    own.map((pendulum, place) => ({
      ...pendulum,
      id: (pendulum.id ?? place) + index * idCount,
      ...(pendulum.parent !== undefined && { parent: pendulum.parent + index * idCount }),
    })),
  );
  return { ...scenarios[0], onCollision: 'pass-through', pendulums };
}

function withQuestions({ options }: SweepPlan, scenarios: ScenarioInput[]): Outcome[] | undefined {
  const first = new LocalEngine(scenarios[0]);
  const ids = pendulumIdsIn(scenarios[0]).sort((p, q) => p - q);
  const idCount = ids[ids.length - 1] + 1;
  const local = new LocalEngine(together(scenarios, idCount));
  if (!isPlain(local, false)) return undefined;
  // Loading each run by itself would cost more than flying it.
  const hasWarnings = local.warnings.length + first.warnings.length > 0;
  const { simulation } = local;
  const { world, control } = simulation;
  const questions = readQuestions(questionsOf(options), first.simulation.world);
  let flying = scenarios.map((_, index) => ({
    index,
    inquiry: new Inquiry(questions, { world, idShift: index * idCount }),
  }));
  let finishedIndices: number[] = [];
  const outcomes: Outcome[] = [];
  const slotsOf = (index: number) => ids.map((id) => world.bodies.slotOf(id + index * idCount) ?? NaN);
  const finish = ({ index, inquiry }: (typeof flying)[number], at: Instant): void => {
    const pendulums = slotsOf(index).map((slot, place) => ({
      ...pendulumStateAt(world.bodies, slot, secondsInto(world, at)),
      id: ids[place],
    }));
    const { measured, warnings } = inquiry.measuredAt(at);
    warnings.push(...inquiry.warnings);
    if (hasWarnings) warnings.unshift(...new LocalEngine(scenarios[index]).warnings);
    outcomes[index] = outcomeOf({ ...endingOf(secondsOf(at), pendulums), measures: measured, warnings }, options);
    finishedIndices.push(index);
  };
  while (flying.length > 0 && !control.isFinished) {
    const end = local.endOfPlannedFlight(NEVER);
    const [endSeconds, countBefore] = [secondsInto(world, end), finishedIndices.length];
    for (const run of flying) {
      run.inquiry.lookAhead(endSeconds);
      if (run.inquiry.endAt) finish(run, run.inquiry.endAt);
    }
    if (finishedIndices.length > countBefore) flying = flying.filter(({ inquiry }) => !inquiry.endAt);
    local.tickToward(end);
    if (finishedIndices.length < FINISHED_SHARE * flying.length) continue;
    removeAll(world, finishedIndices.flatMap(slotsOf));
    finishedIndices = [];
  }
  for (const run of flying) finish(run, simulation.now);
  return outcomes;
}

/** Each before what it hangs from. */
function removeAll(world: World, slots: number[]): void {
  const { coordinateIndex } = world.bodies;
  for (const slot of slots.sort((p, q) => coordinateIndex[q] - coordinateIndex[p])) world.remove(slot);
}
