import { Worker } from 'node:worker_threads';

const LOOK_EVERY_MS = 100;

// An orphan gets another parent, but not on Windows, nor when a version manager's shim stands between it and Python.
const WATCH = `
  const { parentPid, pythonPid, lookEveryMs } = require('node:worker_threads').workerData;
  const isOrphan = () => {
    try { return process.ppid !== parentPid || !process.kill(pythonPid, 0); } catch { return true; }
  };
  setInterval(() => isOrphan() && process.kill(process.platform === 'win32' ? process.pid : 0, 'SIGKILL'), lookEveryMs);
`;

/** A closed pipe is noticed only between calls. A thread notices while this one computes, and ends the process group. */
export function endWithParent(pythonPid: number): void {
  const workerData = { parentPid: process.ppid, pythonPid, lookEveryMs: LOOK_EVERY_MS };
  new Worker(WATCH, { eval: true, workerData, execArgv: [] }).unref();
}
