// What a run makes of the contacts that were just resolved: collisions, warnings and, by `onCollision`, a stop.
import { compareInstants, secondsOf, type Instant } from '../basics/time.js';
import { collisionOf, overlapWarning } from './reports/encounter-reports.js';
import { resetsWarning, shortcutWarning, type RunWarning } from './reports/run-warnings.js';
import type { Collision } from '../model/state-types.js';
import type { Scenario } from '../model/scenario.js';
import type { Control } from './run-status.js';
import type { News } from './reports/pending-news.js';
import type { World } from './world.js';

/** As much of a simulation as this needs. */
interface Run {
  readonly world: World;
  readonly control: Control;
  readonly scenario: Scenario;
  readonly now: Instant;
  readonly onImpact: ((collision: Collision) => void) | undefined;
  latestNews(): News;
  warn(warning: RunWarning): void;
}

/** Further collisions in the tick only bounce. Without this, bobs that start a hair apart would reset without end. */
const MOST_RESETS_PER_TICK = 16;

export function reportEncounters(simulation: Run): void {
  const { world, control, scenario } = simulation;
  const { encounters, shortcuts } = world.pipeline.resolver;
  if (shortcuts.length > 0) {
    for (const { kind, slot } of shortcuts.splice(0))
      simulation.warn(shortcutWarning(kind, world.bodies.rank[slot], secondsOf(world.now), scenario));
  }
  if (encounters.length === 0) return;
  const news = simulation.latestNews();
  const mayStop = mayStopNow(simulation);
  const isOutOfResets = scenario.onCollision === 'stop-and-reset' && control.returnsInTick >= MOST_RESETS_PER_TICK;
  const stopCountBefore = news.stopFor.length;
  for (const encounter of encounters) {
    const collision = collisionOf(world, encounter, ++control.collisionCount);
    news.collisions.push(collision);
    simulation.onImpact?.(collision);
    if (encounter.overlapCm > 0) simulation.warn(overlapWarning(world, encounter));
    else if (!mayStop || encounter.isRepeat) continue;
    else if (isOutOfResets) simulation.warn(resetsWarning(MOST_RESETS_PER_TICK, collision.time));
    else news.stopFor.push(collision);
  }
  // Setting the length would also give up the storage.
  while (encounters.pop());
  if (news.stopFor.length === stopCountBefore) return;
  control.stopCount++;
  if (scenario.onCollision !== 'stop-and-reset') return;
  control.isReturnDue = true;
  control.returnsInTick++;
}

function mayStopNow({ control: { quietAt }, scenario: { onCollision }, now }: Run): boolean {
  if (quietAt && compareInstants(quietAt, now) === 0) return false;
  return onCollision === 'stop-and-resume' || onCollision === 'stop-and-reset';
}
