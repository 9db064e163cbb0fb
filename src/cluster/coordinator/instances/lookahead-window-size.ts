const MOST_DOUBLES = 2 ** 20 / Float64Array.BYTES_PER_ELEMENT;
/** What asking for a window costs, in flights: a round trip, and a pass over the pendulums. */
const ROUND_TRIP_FLIGHTS = 1_024;
const FLIGHTS_PER_PENDULUM = 0.25;
/** An instance answers nobody else while it flies. */
const SLOW_ANSWER_MS = 100;
/** So few are slow only behind the windows of others, and a run in real time that asked for fewer would fall behind. */
const FEW_FLIGHTS = 4 * ROUND_TRIP_FLIGHTS;

/** Chooses how many ticks to ask for. The best window loses about as much to outdated flights as it costs to ask for. */
export class WindowSizer {
  private budgetTicks = 4;

  ticksFor(wantedTicks: number, doublesPerTick: number): number {
    return Math.max(1, Math.min(wantedTicks, this.budgetTicks, Math.floor(MOST_DOUBLES / doublesPerTick)));
  }

  learn({
    ticks,
    flightCount,
    usedCount,
    answerMs,
    isRealTime,
  }: {
    ticks: number;
    flightCount: number;
    usedCount: number;
    answerMs: number;
    isRealTime: boolean;
  }): void {
    const waste = (flightCount - usedCount) / (ROUND_TRIP_FLIGHTS + (FLIGHTS_PER_PENDULUM * flightCount) / ticks);
    const isSlow = answerMs > SLOW_ANSWER_MS && !(isRealTime && flightCount <= FEW_FLIGHTS);
    // Waste grows as the square of the window.
    if (isSlow || waste > 2) this.budgetTicks = Math.ceil(ticks / 2);
    else if (waste < 1 / 3 && ticks === this.budgetTicks) this.budgetTicks *= 2;
  }
}
