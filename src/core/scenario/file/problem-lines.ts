import { LISTED } from '../../basics/limits.js';
import type { WrittenUnit } from '../units.js';

interface Problem {
  offset: number | undefined;
  message: string;
}

/** What is wrong with one file, as lines of the form "FILE:LINE: message". */
export class Problems {
  /** Of the values that have no unit, and look like they were meant in another one. */
  readonly doubtedPaths = new Set<string>();
  /** By path, for the numbers that have one. */
  readonly writtenUnits = new Map<string, WrittenUnit>();
  private readonly errorList: Problem[] = [];
  private readonly warningList: Problem[] = [];

  constructor(
    private readonly fileName: string,
    private readonly text: string,
  ) {}

  get hasErrors(): boolean {
    return this.errorList.length > 0;
  }

  /** There are more errors than are listed, so reading on is of no use. */
  get isFull(): boolean {
    return this.errorList.length > LISTED.problems;
  }

  error(offset: number | undefined, message: string): void {
    if (!this.isFull) this.errorList.push({ offset, message });
  }

  warn(offset: number | undefined, message: string): void {
    if (this.warningList.length <= LISTED.problems) this.warningList.push({ offset, message });
  }

  errors(): string[] {
    return this.lines(this.errorList, 'errors');
  }

  warnings(): string[] {
    return this.lines(this.warningList, 'warnings');
  }

  private lines(problems: Problem[], kind: string): string[] {
    const lineEnds = this.text.matchAll(/\r\n?|\n/g);
    let [line, lineEnd] = [1, lineEnds.next()];
    const lines = problems
      .slice(0, LISTED.problems)
      .sort((p, q) => (p.offset ?? -1) - (q.offset ?? -1))
      .map(({ offset, message }) => {
        if (offset === undefined) return `${this.fileName}: ${message}`;
        for (; !lineEnd.done && lineEnd.value.index < offset; lineEnd = lineEnds.next()) line++;
        return `${this.fileName}:${line}: ${message}`;
      });
    const isCut = problems.length > LISTED.problems;
    return isCut ? [...lines, `${this.fileName}: there are more ${kind} than these ${LISTED.problems}`] : lines;
  }
}
