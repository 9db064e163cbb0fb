/** A program's memory, and a way to run it there. */
export interface Workspace {
  /** So many mechanisms go through a run at once. Cell c of lane l is `values[c * laneCount + l]`. */
  readonly laneCount: number;
  readonly values: Float64Array;
  /** Runs until each lane whose bit is set has had enough terms. */
  run(usedLanes: number): void;
}
