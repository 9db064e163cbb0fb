// Linux shows what each thread waits for. So a program that has gone back to reading, with its answer still in a buffer,
// can be told from a slow one without waiting out its time.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

const CALL_NUMBERS: Partial<Record<string, { read: number; wait: number; futex: number }>> = {
  x64: { read: 0, wait: 61, futex: 202 },
  arm64: { read: 63, wait: 260, futex: 98 },
};

type Wait = 'input' | 'another-thread' | 'unknown';

function waitsIn(pid: string, input: string): Wait[] {
  const calls = CALL_NUMBERS[process.arch];
  return readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
    const read = (name: string) => readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8').split(' ');
    const [call, file, , , timeout] = read('syscall').map(Number);
    const isReading = call === calls?.read && readlinkSync(`/proc/${pid}/fd/${file}`) === input;
    const isJoining = call === calls?.wait || (call === calls?.futex && timeout === 0);
    const children = read('children').filter((child) => child.trim() !== '');
    const own: Wait = isReading ? 'input' : isJoining ? 'another-thread' : 'unknown';
    return [own, ...children.flatMap((child) => waitsIn(child, input))];
  });
}

/** Nothing but more input can wake the process or its children. False where that cannot be seen. */
export function isBlockedOnInput(pid: number | undefined): boolean {
  try {
    const input = readlinkSync(`/proc/${String(pid)}/fd/0`);
    const waits = input.startsWith('socket:') ? waitsIn(String(pid), input) : [];
    return waits.includes('input') && !waits.includes('unknown');
  } catch {
    return false;
  }
}
