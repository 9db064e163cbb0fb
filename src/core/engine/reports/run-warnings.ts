// What a run has had to work around. The list is bounded, but the first warning of each kind that changes the physics
// gets in however long it is.
import type { Shortcut } from '../../collision/solve/island-resolver.js';
import { impactBudget, type ImpactRules } from '../../collision/solve/impact-budget.js';
import { KEPT } from '../../basics/limits.js';

export interface RunWarning {
  text: string;
  /** The part of the text that all of its kind share, if they change the physics. */
  kind?: string;
  /** The part that tells what happened to whom, if once is enough to say so. */
  subject?: string;
}

export function isWorthListing(listed: readonly string[], { kind, subject }: RunWarning): boolean {
  const isNew = (part: string): boolean => !listed.some((warning) => warning.includes(part));
  if (listed.length >= KEPT.warnings) return kind !== undefined && isNew(kind);
  return subject === undefined || isNew(subject);
}

/** For a shorter list, which must not lose those that got in past the bound. */
export function gravestFirst(listed: readonly string[]): string[] {
  return [...listed.slice(KEPT.warnings), ...listed.slice(0, KEPT.warnings)];
}

export function shortcutWarning(kind: Shortcut['kind'], id: number, seconds: number, rules: ImpactRules): RunWarning {
  const { impactsPerTick, rounds } = impactBudget(rules);
  const [happening, outcome] = {
    impacts: [
      `had more than ${impactsPerTick} impacts in one tick`,
      'stopped bouncing for the rest of it, losing energy; raise maxImpactsPerTick',
    ],
    rounds: [
      `passed one impact back and forth more than ${rounds} times`,
      'ended it without a bounce, losing energy; raise maxImpactsPerTick above that, or leave gaps between them',
    ],
    'endless-contact': [
      'jammed in contacts without end',
      'were brought to rest; raise maxImpactsPerTick, or give them more room',
    ],
    'no-forces': ['jammed', 'were brought to rest; no forces keep them apart, so give them more room or less torque'],
  }[kind];
  return firstAt(seconds, `pendulum ${id} and those touching it ${happening}`, outcome);
}

export function resetsWarning(mostResets: number, seconds: number): RunWarning {
  return firstAt(
    seconds,
    `stop-and-reset made ${mostResets} resets in one tick`,
    'further collisions in it only bounced; start the bobs farther apart, or set onCollision to "stop-and-resume"',
  );
}

export function watchdogWarning(body: string, seconds: number): RunWarning {
  return firstAt(seconds, `${body} had no new command within its actuator's timeout`, 'its command fell to 0');
}

export function commandWarning(body: string, seconds: number, problem: string): RunWarning {
  return firstAt(seconds, `a command no longer fitted ${body} (${problem})`, 'had no effect');
}

function firstAt(seconds: number, happening: string, outcome: string): RunWarning {
  const subject = `${happening}, first at`;
  return { text: `${subject} ${seconds} s, and ${outcome}`, kind: outcome, subject };
}
