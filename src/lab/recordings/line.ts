// One line of a table. It keeps only text, since half a million lines of cells as objects would fill the memory.
import { type Cell, cellOf } from './parse-number.js';

/** What is known of a line without reading it. Lines that are alike share one. */
export interface Shape {
  kinds: Cell['kind'][];
  numberCount: number;
  wordCount: number;
  /** Up to its last cell with anything in it. */
  width: number;
}

export class Line {
  constructor(
    /** From 1. */
    readonly number: number,
    readonly shape: Shape,
    /** With tabs between the cells. */
    private readonly text: string,
  ) {}

  get texts(): string[] {
    return this.text.split('\t');
  }

  get cells(): Cell[] {
    return this.texts.map(cellOf);
  }

  cellAt(index: number): Cell {
    const { text } = this;
    if (index >= this.shape.kinds.length) return cellOf('');
    let start = 0;
    for (let passed = 0; passed < index; passed++) start = text.indexOf('\t', start) + 1;
    const end = text.indexOf('\t', start);
    return cellOf(text.slice(start, end < 0 ? text.length : end));
  }
}

export type MakeLine = (number: number, texts: string[]) => Line;

export function lineMaker(): MakeLine {
  const shapes = new Map<string, Shape>();
  const shapeOf = (kinds: Cell['kind'][], width: number): Shape => {
    const key = `${width} ${kinds.join()}`;
    const countOf = (wanted: Cell['kind']) => kinds.filter((kind) => kind === wanted).length;
    const shape = shapes.get(key) ?? { kinds, numberCount: countOf('number'), wordCount: countOf('text'), width };
    shapes.set(key, shape);
    return shape;
  };
  let latest = shapeOf([], 0);
  return (number, written) => {
    const texts = written.map((text) => text.trim().replaceAll('\t', ' '));
    const kinds = texts.map((text) => cellOf(text).kind);
    const width = texts.findLastIndex(Boolean) + 1;
    const isAlike =
      width === latest.width &&
      kinds.length === latest.kinds.length &&
      kinds.every((kind, at) => kind === latest.kinds[at]);
    if (!isAlike) latest = shapeOf(kinds, width);
    return new Line(number, latest, texts.join('\t'));
  };
}

export const numbersIn = ({ shape }: Line): number => shape.numberCount;
export const wordsIn = ({ shape }: Line): number => shape.wordCount;
export const isFilled = ({ shape }: Line): boolean => shape.numberCount + shape.wordCount > 0;
export const widthOf = ({ shape }: Line): number => shape.width;
