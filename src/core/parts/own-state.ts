import type { InputPort, OutputPort } from '../series/program-inputs-outputs.js';

/** A number of the body that the part changes in flight. It is flown, sent, saved and hashed with the speeds. */
export interface OwnState {
  readonly field: string;
  /** Its value at the start of a piece, in the user's unit. */
  readonly start: InputPort;
  /** Its series from there. Without one, it changes only between pieces. */
  readonly series?: OutputPort;
}
