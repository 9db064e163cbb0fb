import { DOUBLES_PER_FLIGHT } from './packing.js';

const MOST_FLIGHTS = Math.floor(2 ** 20 / (DOUBLES_PER_FLIGHT * Float64Array.BYTES_PER_ELEMENT));
/** A round trip costs as much as hundreds of flights, so a window this small is never worth shortening for waste. */
const FEW_FLIGHTS = 512;
/** An instance answers nobody else while it flies. */
const SLOW_ANSWER_MS = 100;

/** Chooses how many ticks to ask for: more while the instances' flights get used, fewer when contacts outdate them. */
export class WindowSizer {
  private budgetTicks = 4;

  ticksFor(wantedTicks: number, pendulumCount: number): number {
    return Math.max(1, Math.min(wantedTicks, this.budgetTicks, Math.floor(MOST_FLIGHTS / pendulumCount)));
  }

  learn({
    ticks,
    flightCount,
    usedCount,
    answerMs,
  }: {
    ticks: number;
    flightCount: number;
    usedCount: number;
    answerMs: number;
  }): void {
    const wastedShare = flightCount <= FEW_FLIGHTS ? 0 : 1 - usedCount / flightCount;
    if (answerMs > SLOW_ANSWER_MS || (wastedShare > 0.25 && ticks > 4)) this.budgetTicks = Math.ceil(ticks / 2);
    else if (wastedShare < 0.1 && ticks === this.budgetTicks) this.budgetTicks *= 2;
  }
}
