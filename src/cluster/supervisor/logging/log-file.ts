// PM2 would append standard output to a file without end. So a daemon writes that file itself, and rotates it.
import { copyFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Writable } from 'node:stream';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import { isUnderPm2 } from '../pm2/pm2-client.js';

const MOST_LOG_BYTES = 5 * 2 ** 20;
const OLD_LOGS_KEPT = 3;
const MOST_STDERR_BYTES = 2 ** 20;
/** Lines that would wait behind this much, for a stalled disk, are dropped. */
const MOST_WAITING_BYTES = 8 * 2 ** 20;

/** Undefined unless PM2 runs this process. */
export function openPm2Log(): Writable | undefined {
  const { pm_out_log_path: path, pm_err_log_path: stderrPath } = process.env;
  if (!isUnderPm2() || !path || !stderrPath) return undefined;
  setAsideIfLarge(stderrPath);
  return openRotatingLog(path, MOST_LOG_BYTES, (data) => {
    // PM2 puts this on the bus that `pm2 logs` follows. With a callback, a closed channel is no error.
    process.send?.({ type: 'log:out', data }, undefined, undefined, () => undefined);
  });
}

/** Older lines are in PATH.1, PATH.2 and so on. It never fails: a full disk must not take the daemon down. */
export function openRotatingLog(path: string, mostBytes: number, onLine: (line: string) => void): Writable {
  let file: RotatingFileStream | undefined;
  const open = () =>
    createStream(basename(path), { path: dirname(path), size: `${mostBytes}B`, rotate: OLD_LOGS_KEPT })
      .on('rotation', () => removeOldest(path))
      // The next line tries again.
      .on('error', () => (file = undefined));
  return new Writable({
    write(line: Buffer, _encoding, done) {
      onLine(line.toString());
      file ??= open();
      if (file.writableLength < MOST_WAITING_BYTES) file.write(line);
      done();
    },
    final(done) {
      if (file) file.end(() => done());
      else done();
    },
  });
}

/** The rotation would rename another file over it. Windows refuses that for an open file, and PM2 never closes its first. */
function removeOldest(path: string): void {
  try {
    rmSync(`${path}.${OLD_LOGS_KEPT}`);
  } catch {
    // There is none yet, or the rotation is about to fail too.
  }
}

/** Only a crash writes there, so a look at each start bounds it. PM2 holds the file open, and appends. */
function setAsideIfLarge(path: string): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= MOST_STDERR_BYTES) return;
  try {
    copyFileSync(path, `${path}.1`);
  } catch {
    // On a full disk, the room is worth more than the copy.
  }
  truncateSync(path);
}
