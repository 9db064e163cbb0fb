import type { Clock } from '../../cluster/coordinator/io-interfaces.js';
import { excerptOf } from '../../cluster/interlock/refused-acks.js';
import type { Incoming, Outgoing } from './io-interfaces.js';
import type { TranscriptLine } from './verdicts.js';

const MOST_LINES = 40;
const LINES_OF_CONTEXT = 3;

/** The messages of the present step, and a few from before it. */
export class Transcript {
  private lines: TranscriptLine[] = [];
  private leftOutCount = 0;
  private readonly startMs: number;

  constructor(private readonly clock: Clock) {
    this.startMs = clock.monotonicMs();
  }

  get seconds(): number {
    return Math.round(this.clock.monotonicMs() - this.startMs) / 1000;
  }

  beginStep(): void {
    this.lines = this.lines.slice(-LINES_OF_CONTEXT);
    this.leftOutCount = 0;
  }

  addMessage(direction: 'sent' | 'received', { topic, payload, retain }: Incoming | Outgoing): void {
    const whole = typeof payload === 'string' ? payload : `(the bytes ${Buffer.from(payload).toString('hex')})`;
    const excerpt = excerptOf(whole);
    const text = excerpt === whole ? whole : `${excerpt} (${Buffer.byteLength(whole)} bytes)`;
    this.add({ direction, topic: excerptOf(topic), text, ...(retain && { retained: true }) });
  }

  addEvent(text: string): void {
    this.add({ direction: 'event', text });
  }

  excerpt(): TranscriptLine[] {
    if (this.leftOutCount === 0) return [...this.lines];
    const [first, last] = [this.lines.slice(0, MOST_LINES / 2), this.lines.slice(MOST_LINES / 2)];
    return [
      ...first,
      { seconds: last[0].seconds, direction: 'event', text: `(${this.leftOutCount} left out)` },
      ...last,
    ];
  }

  /** A step's start and its end say most, so a flood loses its middle. */
  private add(line: Omit<TranscriptLine, 'seconds'>): void {
    if (this.lines.push({ seconds: this.seconds, ...line }) <= MOST_LINES) return;
    this.lines.splice(MOST_LINES / 2, 1);
    this.leftOutCount++;
  }
}
