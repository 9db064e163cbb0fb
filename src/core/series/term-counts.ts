// Term n of a series is the factor of tⁿ, with t in seconds from the start of a piece of flight. The kernel is compiled from
// this file too.

/** The most terms of a speed's series, which is the order of its coordinate's. */
export const MOST_TERMS = 20;
export const LEAST_TERMS = 6;
/** A product varies up to twice as fast as its factors, so its integral takes more terms than they have. */
export const FURTHER_TERMS = 4;
/** The room that one series takes. */
export const SERIES_CELLS = MOST_TERMS + 1;
/** A program works in rounds. Round k finds term k of the accelerations, which gives the speeds so many more terms than k. */
export const TERMS_AHEAD = 2;
