// Which of a file's expectations still belong to its scenario, once that has been edited.
import type { Scenario } from '../../model/scenario.js';
import { expectationErrors } from './impossible-expectations.js';
import type { Expectations } from './schema.js';

/** What has changed since the expectations were written. */
export interface Changes {
  motion: boolean;
  maxTime: boolean;
}

/** Where the one that a message is about stands, as "states[2]" or "stateHash". */
const PLACE = /^expect\.(\w+(?:\[\d+\])?)/;

/**
 * The places of those that name a body or a time that is gone, and of the values that were foretold for another motion.
 * A requirement, such as a bound or that nothing collides, is asked of the edited scene too.
 */
export function stalePlaces(expect: Expectations, scenario: Scenario, changes: Changes): Set<string> {
  const { firstCollisionTime, collisionCount } = expect;
  const isCutOff = scenario.maxTime > 0 && (firstCollisionTime?.value ?? 0) > scenario.maxTime;
  const isEndChanged = changes.motion || changes.maxTime;
  const isForetoldInVain: Partial<Record<string, boolean>> = {
    states: changes.motion,
    firstCollisionTime: changes.motion || isCutOff,
    collisionCount: isEndChanged && collisionCount?.value !== 0,
    period: isEndChanged,
    stateHash: isEndChanged,
  };
  const foretold = Object.entries(expect).flatMap(([name, value]) => {
    if (!isForetoldInVain[name]) return [];
    return Array.isArray(value) ? value.map((_, index) => `${name}[${index}]`) : name;
  });
  return new Set([
    ...foretold,
    ...expectationErrors(expect, scenario).flatMap((error) => PLACE.exec(error)?.[1] ?? []),
  ]);
}
