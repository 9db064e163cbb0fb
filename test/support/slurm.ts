import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { freePorts } from './ports.js';
import { requireProgram, runProgram } from './programs.js';
import { waitFor } from './wait.js';

export const MAX_ARRAY_SIZE = 3;

/** A real Slurm of one node with four cores, on loopback, with a munge of its own. */
export async function startSlurm(mochaContext) {
  const [munged, slurmctld, slurmd] = ['munged', 'slurmctld', 'slurmd', 'sbatch'].map((name) =>
    requireProgram(mochaContext, name),
  );
  const home = mkdtempSync(join(tmpdir(), 'slurm-'));
  chmodSync(home, 0o755);
  const at = (name) => join(home, name);
  for (const name of ['state', 'spool']) mkdirSync(at(name));
  writeFileSync(at('key'), randomBytes(128), { mode: 0o600 });
  const [port, host, { username }] = [await freePorts(2), hostname().split('.')[0], userInfo()];
  writeFileSync(
    at('slurm.conf'),
    `ClusterName=test
SlurmctldHost=${host}(127.0.0.1)
SlurmctldPort=${port}
SlurmdPort=${port + 1}
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${at('munge')}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=${at('state')}
SlurmdSpoolDir=${at('spool')}
SlurmctldPidFile=${at('slurmctld.pid')}
SlurmdPidFile=${at('slurmd.pid')}
SlurmctldLogFile=${at('slurmctld.log')}
SlurmdLogFile=${at('slurmd.log')}
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=${MAX_ARRAY_SIZE}
NodeName=${host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=ALL Default=YES
PartitionName=closed Nodes=ALL State=DOWN
`,
  );
  const env = { PATH: process.env.PATH, SLURM_CONF: at('slurm.conf') };
  const daemons = [];
  const start = (path, ...words) => {
    const child = spawn(path, words, { env, stdio: 'ignore' });
    daemons.unshift({ child, exit: once(child, 'exit') });
  };
  const call = async (program, ...words) => (await runProgram(program, words, { env })).stdout.trim();
  const queue = async () => (await call('squeue', '--noheader', '--array', '--format=%i')).split('\n').filter(Boolean);
  const cancelAll = () => call('scancel', `--user=${username}`);
  const stop = async () => {
    await cancelAll();
    await waitFor(async () => (await queue()).length === 0, 'the queue to empty').catch(() => undefined);
    for (const { child, exit } of daemons) {
      child.kill('SIGKILL');
      await exit;
    }
    rmSync(home, { recursive: true });
  };
  try {
    const files = { socket: 'munge', 'key-file': 'key', 'pid-file': 'munged.pid', 'seed-file': 'seed' };
    start(munged, '--foreground', '--force', ...Object.entries(files).map(([name, file]) => `--${name}=${at(file)}`));
    await waitFor(() => existsSync(at('munge')), 'munged');
    start(slurmctld, '-D');
    start(slurmd, '-D');
    await waitFor(
      async () => (await call('sinfo', '--noheader', '--partition=main', '--format=%t')) === 'idle',
      'the node',
    );
  } catch (error) {
    await stop();
    throw error;
  }
  return { env, call, queue, cancelAll, stop };
}
