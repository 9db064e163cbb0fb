// How a mechanism and its program talk: through numbered ports, which the mechanism's parts take when they are built.
// The order in which they do follows from the topology, so all mechanisms of one topology fit one program.
import type { Workspace } from './programs/program-memory.js';
import { SERIES_CELLS } from './term-counts.js';

/** A number for the program to read. It is also its cell. */
export type InputPort = number;
/** A series that the program leaves. */
export type OutputPort = number;

export class Ports {
  /** By port: what each input is at the start of a flight. */
  readonly inputs: number[] = [];
  outputCount = 0;

  input(value = 0): InputPort {
    return this.inputs.push(value) - 1;
  }

  output(): OutputPort {
    return this.outputCount++;
  }
}

export const cellOfOutput = (inputCount: number, port: OutputPort): number => inputCount + SERIES_CELLS * port;

/** A workspace's first lane, which is that of a mechanism flown by itself. */
export class Lane {
  values: Float64Array = new Float64Array(0);
  /** From one term to the next. */
  stride = 1;
  private inputCount = 0;

  enter({ values, laneCount }: Workspace, inputs: readonly number[]): void {
    this.values = values;
    this.stride = laneCount;
    this.inputCount = inputs.length;
    for (let port = 0; port < inputs.length; port++) values[laneCount * port] = inputs[port];
  }

  /** As they are now, for `enter`. */
  inputs(): number[] {
    return Array.from({ length: this.inputCount }, (_, port) => this.get(port));
  }

  get(cell: number): number {
    return this.values[this.stride * cell];
  }

  set(port: InputPort, value: number): void {
    this.values[this.stride * port] = value;
  }

  term(port: OutputPort, order: number): number {
    return this.get(cellOfOutput(this.inputCount, port) + order);
  }

  /** Where that series' term 0 is in `values`. */
  at(port: OutputPort): number {
    return this.stride * cellOfOutput(this.inputCount, port);
  }
}
