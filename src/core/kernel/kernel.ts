// This thread's one instance of the WebAssembly that ./wasm is compiled to.
import kernelBytes from '#kernel-bytes';
import { PendulumError } from '../basics/errors.js';
import { TICK_SECONDS, TICKS_PER_SECOND } from '../basics/time.js';
import { COST, spend } from '../basics/work-budget.js';

/** A count for `spend`. */
type Work = number;

/** Each is explained where it is written. They act on the table in use. */
export interface Kernel {
  flyAlone(stiffness: number, damping: number, drive: number, seconds: number): Work;
  lookAtPair(a: number, b: number, atSeconds: number): Work;
  planLeg(slot: number, drive: number, untilSeconds: number): Work;
  planFreeLegs(a: number, b: number): Work;
  flyLoneToTickEnd(count: number): Work;
  flyListedToTickEnd(count: number): Work;
  completeLoneLegs(count: number): void;
  bookFlight(slot: number, atSeconds: number): Work;
  cutLeg(slot: number, atSeconds: number): Work;
  cutLegAt(slot: number, at: number, angle: number, velocity: number, sin: number, cos: number, squares: number): void;
  finishLoneLegs(count: number): Work;

  takeWork(): Work;

  beginPairFlight(tick: number, untilSeconds: number, isWatched: number): number;
  goOnWithPairFlight(): number;

  beginSweeping(count: number, isAlongX: boolean): void;
  setBox(slot: number, x: number, y: number, halfWidth: number, halfHeight: number): void;
  boundLonePair(a: number, b: number): void;
  boundAllLone(count: number): void;
  sortBoxes(): number;
  notePlaces(): void;
  noteAllWidths(): void;
  followBox(slot: number): Work;
  findPairs: (sweepsDiscs: number) => Work;
  followLonePair: (a: number, b: number) => Work;
  findNeighbours(slot: number): Work;
  findCloseNeighbours(slot: number, partner: number, atSeconds: number, gapCm: number): Work;
  warmUp(a: number, b: number): void;
  sweepDiscs(a: number, b: number): Work;
  faceDiscs(a: number, b: number, sinA: number, cosA: number, sinB: number, cosB: number, x: number, y: number): void;
}

/** The slot for a lane that has nothing to do. */
export const SPARE = -1;

export const PAGE_BYTES = 1 << 16;
const LEAST_MEMORY_BYTES = 4 << 20;
/** Room for 2.6 million pendulums. */
const MOST_MEMORY_BYTES = 1 << 30;

/** `a` is the lower rank. `atSeconds` is when two discs will touch, if the kernel could say, and otherwise NaN. */
export type PairVisitor = (a: number, b: number, atSeconds: number) => void;

let pairVisitor: PairVisitor | undefined;

function newMemory(): WebAssembly.Memory {
  try {
    // No other thread sees it. It is shared because growing any other kind empties all its views.
    return new WebAssembly.Memory({
      initial: LEAST_MEMORY_BYTES / PAGE_BYTES,
      maximum: MOST_MEMORY_BYTES / PAGE_BYTES,
      shared: true,
    });
  } catch {
    throw new PendulumError(
      'RESOURCE_EXHAUSTED',
      'WebAssembly could not reserve the 10 GB of address space that each thread takes; raise `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler',
    );
  }
}

export const memory = newMemory();

const { exports } = new WebAssembly.Instance(new WebAssembly.Module(kernelBytes), {
  env: { memory },
  'host-imports': {
    TICK_SECONDS,
    TICKS_PER_SECOND,
    FLIGHT_PIECE_COST: COST.flightPiece,
    BOX_TEST_COST: COST.boxTest,
    GAP_COST: COST.gap,
    ROW_COST: COST.row,
    spend,
    foundPair: (a: number, b: number, atSeconds: number) => pairVisitor?.(a, b, atSeconds),
  },
});

export const kernel = exports as unknown as Kernel;

/** Makes a call that finds pairs, and spends its work. */
export function visitPairs(visit: PairVisitor, find: (a: number, b: number) => Work, a: number, b = 0): void {
  pairVisitor = visit;
  try {
    spend(find(a, b));
  } catch (error) {
    // Or the next simulation would be charged for it.
    kernel.takeWork();
    throw error;
  } finally {
    pairVisitor = undefined;
  }
}

/** Nothing if the kernel has no variable of that name. */
export const variableOf = (name: string): { value: number } | undefined =>
  exports[name] as { value: number } | undefined;

const viewOf = (name: string, length: number): Float64Array =>
  new Float64Array(memory.buffer, variableOf(name)?.value, length);

export const PLAN_ADDRESS = variableOf('plan')?.value ?? NaN;

/** Two bodies' motions. Add 1 for the second. */
export const MOTION = { angle: 0, velocity: 2, sin: 4, cos: 6, squares: 8 } as const;
export const motions = viewOf('motion', 10);

export const DISCS = { normalX: 0, normalY: 1, gap: 2, leverA: 3, leverB: 4, x: 5, y: 6 } as const;
export const discs = viewOf('discs', 7);

export const RESULT = {
  torqueWork: 0,
  restingLoss: 1,
  dampingLoss: 2,
  listedCount: 3,
  runawaySlot: 4,
  contactSeconds: 5,
} as const;
export const results = viewOf('results', 6);
