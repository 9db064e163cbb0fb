import { createRequire } from 'node:module';
import type * as CliProgress from 'cli-progress';

/** Quicker work shows no bar. */
const QUIET_MS = 500;

export interface Progress {
  update: (done: number, total: number) => void;
  /** Takes the bar off the screen, until the next update. */
  clear: () => void;
}

/** A bar on standard error, if that is a terminal. */
export function progressBar(unit: string, { isHidden = false } = {}): Progress {
  const showAtMs = isHidden || !process.stderr.isTTY ? Infinity : performance.now() + QUIET_MS;
  let shown: CliProgress.SingleBar | undefined;
  return {
    update(done, total) {
      if (shown) shown.update(done);
      else if (performance.now() >= showAtMs) (shown = barOf(unit)).start(total, done);
    },
    clear() {
      shown?.stop();
      shown = undefined;
    },
  };
}

function barOf(unit: string): CliProgress.SingleBar {
  // Loaded here, since most commands end before they need it.
  const cliProgress = createRequire(import.meta.url)('cli-progress') as typeof CliProgress;
  return new cliProgress.SingleBar({
    format: `{bar} {percentage}%  {value}/{total} ${unit}  {eta_formatted} left`,
    formatValue: (value, _, name) => (name === 'value' ? String(Number(value.toFixed(2))) : String(value)),
    // Until something has moved, the library gives a word in place of the seconds.
    formatTime: (seconds, ...rest) =>
      Number.isFinite(seconds) ? cliProgress.Format.TimeFormat(seconds, ...rest) : '?',
    barsize: 30,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    // Leaves the terminal's wrapping alone, so that there is nothing to restore after a kill.
    linewrap: true,
  });
}
