// PM2's callback API, as promises.
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import type { AppDeclaration } from './ecosystem.js';

export interface App {
  name: string;
  /** "online", "launching", "stopping", "stopped" or "errored". */
  status: string;
  pid?: number;
  restarts: number;
  /** What it was started with. */
  env: NodeJS.ProcessEnv;
}

type Done<T = unknown> = (error: Error | null, result: T) => void;

interface AppDescription {
  name: string;
  pid?: number;
  pm2_env: { status: string; restart_time: number; env: NodeJS.ProcessEnv };
}

/** The part that is used here. PM2's own typings lack `Client` and the start of several apps. */
interface Pm2Api {
  Client: { pingDaemon(done: (isAlive: boolean) => void): void };
  connect(done: Done): void;
  disconnect(): void;
  list(done: Done<AppDescription[]>): void;
  start(config: { apps: AppDeclaration[] }, done: Done): void;
  restart(name: string, done: Done): void;
  stop(name: string, done: Done): void;
  delete(name: string, done: Done): void;
}

const NO_CALLS_HOME = { PM2_DISCRETE_MODE: 'true', PM2_DISABLE_VERSION_CHECK: 'true', PM2_NO_INTERACTION: 'true' };

const call = <T>(action: (done: Done<T>) => void): Promise<T> => promisify(action)();

export class Pm2 {
  private constructor(private readonly api: Pm2Api) {}

  /** Launches PM2 first if need be. */
  static async use<T>(task: (pm2: Pm2) => Promise<T>): Promise<T> {
    const api = await loadApi();
    await call((done) => api.connect(done));
    try {
      return await task(new Pm2(api));
    } finally {
      api.disconnect();
    }
  }

  static async useIfRunning<T>(task: (pm2: Pm2) => Promise<T>): Promise<T | undefined> {
    const api = await loadApi();
    const isRunning = await new Promise<boolean>((resolve) => api.Client.pingDaemon(resolve));
    return isRunning ? Pm2.use(task) : undefined;
  }

  /** A connection for the rest of the process's life, to the PM2 that runs it, if one does. */
  static async attach(): Promise<Pm2 | undefined> {
    if (!isUnderPm2()) return undefined;
    const api = await loadApi();
    await call((done) => api.connect(done));
    return new Pm2(api);
  }

  /** Ends PM2 itself, through its command: the API's `killDaemon` leaves its caller reconnecting for ever. */
  static async quit(): Promise<void> {
    const command = createRequire(import.meta.url).resolve('pm2/bin/pm2');
    await promisify(execFile)(process.execPath, [command, 'kill'], { env: { ...process.env, ...NO_CALLS_HOME } });
  }

  async list(): Promise<App[]> {
    const descriptions = await call<AppDescription[]>((done) => this.api.list(done));
    return descriptions.map(({ name, pid, pm2_env: { status, restart_time: restarts, env } }) => ({
      name,
      status,
      pid: status === 'online' ? pid : undefined,
      restarts,
      env,
    }));
  }

  async start(apps: AppDeclaration[]): Promise<void> {
    await call((done) => this.api.start({ apps }, done));
  }

  /** Also starts an app that is stopped. */
  async restart(name: string): Promise<void> {
    await call((done) => this.api.restart(name, done));
  }

  async stop(name: string): Promise<void> {
    await call((done) => this.api.stop(name, done));
  }

  /** Stops the app, and takes it off the list. */
  async delete(name: string): Promise<void> {
    await call((done) => this.api.delete(name, done));
  }
}

export function isUnderPm2(): boolean {
  return process.connected && process.env.pm_id !== undefined;
}

async function loadApi(): Promise<Pm2Api> {
  // PM2 reads these as it loads, and hands them on to the daemon that it launches.
  Object.assign(process.env, NO_CALLS_HOME);
  return (await import('pm2')).default as unknown as Pm2Api;
}
