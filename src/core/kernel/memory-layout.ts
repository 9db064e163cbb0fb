// What the kernel and the JavaScript agree on about its memory. The kernel is compiled from this file too.

/** The kernel's own data is below this workspace of the compiled programs, and the arena above. */
export const PROGRAM_ADDRESS = 1 << 16;
export const PROGRAM_BYTES = 1 << 19;

/** The doubles in one of WebAssembly's vectors. */
export const LANE_COUNT = 2;

/** The workspace's last cells are those of the flight of a pair of assemblies. */
export const MOST_PAIR_CELLS = 256;
export const PAIR_CELL = (PROGRAM_BYTES >> 4) - MOST_PAIR_CELLS;
/** The most whole numbers in that flight's plan. */
export const PLAN_LENGTH = 1024;
