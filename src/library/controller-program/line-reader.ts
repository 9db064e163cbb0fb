import type { Readable } from 'node:stream';

/** Room for a command to every body of the largest scene. */
const MOST_CHARACTERS = 2 ** 25;

export type Reading = { line: string } | 'ended' | 'silent';

/** Reads no further than it is asked to, so that a flood fills no memory. Blank lines are passed over. */
export class LineReader {
  private text = '';
  private hasEnded = false;
  private wake: (() => void) | undefined;

  constructor(private readonly stream: Readable) {
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      this.text += chunk;
      if (this.wake) this.wake();
      else stream.pause();
    });
    const end = () => {
      this.hasEnded = true;
      this.wake?.();
    };
    stream.on('end', end).on('close', end).on('error', end);
  }

  /** What has come since the last line's end. */
  get unfinishedLine(): string {
    return this.text;
  }

  async next(withinMs: number): Promise<Reading> {
    const patience = { isOver: false };
    const timer = setTimeout(() => {
      patience.isOver = true;
      this.wake?.();
    }, withinMs);
    try {
      for (;;) {
        this.text = this.text.trimStart();
        const isLast = this.hasEnded || this.text.length > MOST_CHARACTERS;
        const length = this.text.indexOf('\n') + 1 || (isLast ? this.text.length : 0);
        if (length > 0) return { line: this.take(length) };
        if (this.hasEnded) return 'ended';
        if (patience.isOver) return 'silent';
        this.stream.resume();
        await new Promise<void>((resolve) => (this.wake = resolve));
      }
    } finally {
      this.wake = undefined;
      clearTimeout(timer);
    }
  }

  private take(length: number): string {
    const line = this.text.slice(0, length).trimEnd();
    this.text = this.text.slice(length);
    return line;
  }
}
