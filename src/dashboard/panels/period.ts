export interface Motion {
  time: number;
  angle: number;
  angularVelocity: number;
}

export interface Period {
  seconds: number;
  /** Half the cycle's range; absent for a pendulum that goes over the top. */
  amplitudeRad?: number;
}

const TURN_RAD = 2 * Math.PI;
/** Slower than this is the tremor of a resting bob. */
const LEAST_RAD_PER_SECOND = 1e-5;

/** The latest whole cycle, if there is one. */
export function measurePeriod(motions: readonly Motion[]): Period | undefined {
  const reversals = reversalsOf(motions);
  const turn = latestTurn(motions, reversals.at(-1)?.time ?? -Infinity);
  if (turn || reversals.length < 3) return turn;
  const [start, middle, end] = reversals.slice(-3);
  const isStillSwinging = motions[motions.length - 1].time - end.time < 2 * (end.time - start.time);
  if (!isStillSwinging) return undefined;
  return { seconds: end.time - start.time, amplitudeRad: Math.abs(end.angle - middle.angle) / 2 };
}

/** The angular velocity crosses zero whatever angle the swing is about, and it is straightest there. */
function reversalsOf(motions: readonly Motion[]): { time: number; angle: number }[] {
  const reversals = [];
  let before: Motion | undefined;
  for (const after of motions) {
    if (Math.abs(after.angularVelocity) < LEAST_RAD_PER_SECOND) continue;
    if (before && before.angularVelocity * after.angularVelocity < 0) {
      const share = before.angularVelocity / (before.angularVelocity - after.angularVelocity);
      const seconds = share * (after.time - before.time);
      reversals.push({ time: before.time + seconds, angle: before.angle + (before.angularVelocity * seconds) / 2 });
    }
    before = after;
  }
  return reversals;
}

/** The time between the last two passes through the bottom, with no reversal since the first. */
function latestTurn(motions: readonly Motion[], sinceSeconds: number): Period | undefined {
  const passes: { time: number; turns: number }[] = [];
  for (let index = motions.length - 1; index > 0 && passes.length < 2; index--) {
    const [before, after] = [motions[index - 1], motions[index]];
    if (before.time < sinceSeconds) break;
    const [turnsBefore, turnsAfter] = [Math.floor(before.angle / TURN_RAD), Math.floor(after.angle / TURN_RAD)];
    if (turnsBefore === turnsAfter) continue;
    const turns = Math.max(turnsBefore, turnsAfter);
    const share = (turns * TURN_RAD - before.angle) / (after.angle - before.angle);
    passes.push({ time: before.time + share * (after.time - before.time), turns });
  }
  if (passes.length < 2 || passes[0].turns === passes[1].turns) return undefined;
  return { seconds: (passes[0].time - passes[1].time) / Math.abs(passes[0].turns - passes[1].turns) };
}

/** Infinite without gravity. */
export function smallSwingSeconds({ length, gravity }: { length: number; gravity: number }): number {
  return TURN_RAD * Math.sqrt(length / 100 / Math.abs(gravity));
}
