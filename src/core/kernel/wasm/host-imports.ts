// What the JavaScript gives the kernel, in ../kernel.ts.

export declare const TICK_SECONDS: f64;
export declare const TICKS_PER_SECOND: f64;
export declare const FLIGHT_PIECE_COST: i32;
export declare const BOX_TEST_COST: i32;
export declare const GAP_COST: i32;
export declare const ROW_COST: i32;

/** Throws once the budget is gone. */
export declare function spend(units: i32): void;

/**
 * `a` is the lower rank. `atSeconds` is when they will touch, or NaN if the general search must say. It may ask the
 * kernel for motions and gaps.
 */
export declare function foundPair(a: i32, b: i32, atSeconds: f64): void;
