// A thousand simulations can each repeat a line many times a second, and the log's files hold about 70,000. So each kind
// of line, known by its first word, has one allowance for all simulations, and a flood of one kind costs no other a line.
// A simulation's first line of a kind in a long while has an allowance apart, so a quiet one is heard among noisy ones.
//
// All the master's lines pass the main thread's. Each worker has one too, so that a flood never becomes messages.
import { LineAllowance } from './line-rate-limit.js';
import type { Clock, Logger } from '../io-interfaces.js';

const LINE_LIMIT = { burstLines: 1_000, linesPerSecond: 1 };
const LONG_WHILE_MS = 1_000_000;
const TELL_LEFT_OUT_EVERY_MS = 10_000;

interface Kind {
  firsts: LineAllowance;
  repeats: LineAllowance;
  /** The simulations that have had their first. */
  heard: Set<string | undefined>;
  leftOutCount: number;
}

export class BoundedLog implements Logger {
  private readonly kinds = new Map<string, Kind>();
  private toldAtMs = -Infinity;
  private forgotAtMs = -Infinity;

  constructor(
    readonly output: Logger,
    private readonly clock: Clock,
  ) {}

  info(message: string, fields?: object): void {
    this.write('info', message, fields);
  }

  warn(message: string, fields?: object): void {
    this.write('warn', message, fields);
  }

  error(message: string, fields?: object): void {
    this.write('error', message, fields);
  }

  /** Whether a line with that first word may go to `output`. If not, it counts as left out. */
  admits(word: string, simulation: string | undefined): boolean {
    const kind = this.kindOf(word);
    const isFirst = !kind.heard.has(simulation) && kind.firsts.take();
    if (isFirst) kind.heard.add(simulation);
    if (isFirst || kind.repeats.take()) return true;
    kind.leftOutCount++;
    return false;
  }

  beat(): void {
    const nowMs = this.clock.monotonicMs();
    const isLongWhile = nowMs - this.forgotAtMs >= LONG_WHILE_MS;
    if (isLongWhile) this.forgotAtMs = nowMs;
    for (const { firsts, repeats, heard } of this.kinds.values()) {
      firsts.renew();
      repeats.renew();
      if (isLongWhile) heard.clear();
    }
    if (nowMs - this.toldAtMs >= TELL_LEFT_OUT_EVERY_MS) this.tellLeftOut();
  }

  tellLeftOut(): void {
    const counts = [...this.kinds].flatMap(([word, { leftOutCount }]) =>
      leftOutCount > 0 ? `${leftOutCount} that begin with "${word}"` : [],
    );
    if (counts.length === 0) return;
    this.toldAtMs = this.clock.monotonicMs();
    for (const kind of this.kinds.values()) kind.leftOutCount = 0;
    this.output.info(`lines were left out: ${counts.join(', ')}`);
  }

  private write(level: keyof Logger, message: string, fields?: { simulation?: string }): void {
    if (this.admits(/[a-z]+/i.exec(message)?.[0] ?? '', fields?.simulation)) this.output[level](message, fields);
  }

  private kindOf(word: string): Kind {
    let kind = this.kinds.get(word);
    if (!kind) {
      const allowance = (): LineAllowance => new LineAllowance(this.clock, LINE_LIMIT);
      this.kinds.set(word, (kind = { firsts: allowance(), repeats: allowance(), heard: new Set(), leftOutCount: 0 }));
    }
    return kind;
  }
}
