// A shell command with all that it starts, of which nothing outlives this thread.
import { type ChildProcess, type ChildProcessByStdio, spawn, spawnSync } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

export type Exit = { code: number | null; signal: NodeJS.Signals | null } | { error: Error };

const HAS_GROUPS = process.platform !== 'win32';
/** Its input ends when this thread does, even by SIGKILL, where no handler of ours would run. */
const GUARD = 'trap "" HUP INT TERM; read _; kill -s KILL -- "-$0"';
/** The command waits for a first line, so that it never runs unguarded. */
const GATE = 'read _ && exec /bin/sh -c "$0"';

const exitOf = (child: ChildProcess) =>
  new Promise<Exit>((resolve) => {
    child.on('exit', (code, signal) => resolve({ code, signal })).on('error', (error) => resolve({ error }));
  });

export class ProcessGroup {
  readonly leader: ChildProcessByStdio<Writable, Readable, null>;
  /** The leader's. */
  readonly exit: Promise<Exit>;
  private readonly guard: ChildProcess | undefined;
  private readonly guardExit: Promise<Exit> | undefined;
  private isKilled = false;

  constructor(command: string) {
    const [file, args] = HAS_GROUPS ? ['/bin/sh', ['-c', GATE, command]] : [command, []];
    this.leader = spawn(file, args, { shell: !HAS_GROUPS, detached: HAS_GROUPS, stdio: ['pipe', 'pipe', 'inherit'] });
    this.exit = exitOf(this.leader);
    // That it reads no more shows as its exit, or as its silence.
    this.leader.stdin.on('error', () => undefined);
    if (!HAS_GROUPS || this.leader.pid === undefined) return;
    const stdio = ['pipe', 'ignore', 'ignore'] satisfies ('pipe' | 'ignore')[];
    this.guard = spawn('/bin/sh', ['-c', GUARD, String(this.leader.pid)], { detached: true, stdio });
    this.guardExit = exitOf(this.guard);
    this.leader.stdin.write('\n');
    // A child that is left would hold the output open.
    void this.exit.then(() => this.kill());
  }

  async end(): Promise<void> {
    this.kill();
    this.leader.stdin.destroy();
    this.leader.stdout.destroy();
    await Promise.all([this.exit, this.guardExit]);
  }

  private kill(): void {
    const { pid } = this.leader;
    if (this.isKilled || pid === undefined) return;
    this.isKilled = true;
    try {
      if (HAS_GROUPS) process.kill(-pid, 'SIGKILL');
      else if (this.leader.exitCode === null) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    } catch {
      // All of them have ended already.
    }
    this.guard?.kill('SIGKILL');
  }
}
