// Stretches of a sweep's runs, by their places in its list of points.
export type RunRange = readonly [start: number, end: number];

export const textOfRange = ([start, end]: RunRange): string => `${start}-${end}`;

export function rangeIn(text: string): RunRange {
  const [start, end] = text.split('-').map(Number);
  return [start, end];
}

export const runCountIn = (ranges: readonly RunRange[]): number =>
  ranges.reduce((sum, [start, end]) => sum + end - start, 0);

/** What none of `taken` covers. Those may overlap, and be in any order. */
export function gapsIn([start, end]: RunRange, taken: readonly RunRange[]): RunRange[] {
  const gaps: RunRange[] = [];
  let reached = start;
  for (const [from, to] of taken.filter(([p, q]) => p < end && q > start).sort(([p], [q]) => p - q)) {
    if (from > reached) gaps.push([reached, from]);
    reached = Math.max(reached, to);
  }
  return reached < end ? [...gaps, [reached, end]] : gaps;
}

/** They follow each other, differ by a run at most, and none is empty. */
export function partsOf(runCount: number, mostParts: number): RunRange[] {
  const partCount = Math.min(mostParts, runCount);
  return Array.from({ length: partCount }, (_, index) => shardOf(runCount, { part: index + 1, partCount }));
}

/** One of so many stretches of the runs, counted from 1. */
export function shardOf(runCount: number, { part, partCount } = { part: 1, partCount: 1 }): RunRange {
  const startOf = (index: number) => Math.floor((index * runCount) / partCount);
  return [startOf(part - 1), startOf(part)];
}
