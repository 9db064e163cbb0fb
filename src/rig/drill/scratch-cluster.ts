import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { PendulumError, refusal } from '../../core/basics/errors.js';
import { checkHealth } from '../../cluster/rpc/client/health-client.js';
import { launchCluster } from '../../cluster/supervisor/pm2/launch.js';
import { type LocalDaemon, localDaemons } from '../../cluster/supervisor/settings/local-daemons.js';
import { readPidFile } from '../../cluster/supervisor/process/pid-file.js';
import { Pm2 } from '../../cluster/supervisor/pm2/pm2-client.js';
import { readSettings, type Settings } from '../../cluster/supervisor/settings/settings.js';
import { keepTrying } from './retry-calls.js';
import { type Blow, INSTANCE_COUNT } from './seeded-plan.js';
import { enterScratchEnvironment } from './scratch-environment.js';

export interface Victim {
  daemon: LocalDaemon;
  pid: number;
}

/** A cluster under a PM2 of its own, to be hurt and thrown away. A process can have one, since PM2 loads once. */
export class ScratchCluster {
  private constructor(
    private readonly directory: string,
    readonly settings: Settings,
  ) {}

  /** Always `remove()` it. */
  static async prepare(brokerUrl?: string): Promise<ScratchCluster> {
    // There PM2 has one pipe whatever PM2_HOME says, so the drill would end the user's own.
    if (process.platform === 'win32')
      throw refusal('the drill needs POSIX signals and a PM2 of its own, which Windows lacks; run it in WSL');
    const directory = mkdtempSync(join(tmpdir(), 'pendulum-drill-'));
    await enterScratchEnvironment(directory, INSTANCE_COUNT, brokerUrl);
    return new ScratchCluster(directory, readSettings());
  }

  async start(signal: AbortSignal): Promise<void> {
    await launchCluster(this.settings);
    await keepTrying('the scratch cluster to start', () => this.isHealthy(), signal);
  }

  /** Asks PM2, so that no other process can be hit. */
  async victimOf({ role, instanceId }: Blow): Promise<Victim> {
    const [daemon] = localDaemons(this.settings).filter(
      (candidate) => candidate.role === role && (candidate.instanceId ?? instanceId) === instanceId,
    );
    const apps = await Pm2.useIfRunning((pm2) => pm2.list());
    const pid = apps?.find(({ name }) => name === daemon.appName)?.pid;
    if (!pid) throw new PendulumError('UNAVAILABLE', `${daemon.appName} is down, though no fault has hit it`);
    return { daemon, pid };
  }

  /** Strikes at once. Resolves when a freeze or a restart is over. */
  async strike({ action, frozenMs }: Blow, { daemon, pid }: Victim, signal: AbortSignal): Promise<void> {
    if (action === 'restart') await Pm2.use((pm2) => pm2.restart(daemon.appName));
    else process.kill(pid, action === 'kill' ? 'SIGKILL' : 'SIGSTOP');
    if (action === 'freeze') await delay(frozenMs, undefined, { signal }).finally(() => process.kill(pid, 'SIGCONT'));
  }

  /** Resolves once the victim is back, and the whole cluster is healthy. */
  async recoverFrom({ action }: Blow, { daemon, pid }: Victim, signal: AbortSignal): Promise<void> {
    // Until the successor is there, health may be the news of before the kill.
    const isBack = () => action === 'freeze' || (readPidFile(this.settings, daemon.port)?.pid ?? pid) !== pid;
    const hasRecovered = async () => (isBack() ? await this.isHealthy() : undefined);
    await keepTrying(`a healthy cluster after the ${action} of ${daemon.appName}`, hasRecovered, signal);
  }

  /** Resolves to where a copy of the logs and the store is, if one is asked for. */
  async remove({ keepsEvidence }: { keepsEvidence: boolean }): Promise<string | undefined> {
    const { directory, settings } = this;
    if (await Pm2.useIfRunning(() => Promise.resolve(true))) await Pm2.quit();
    const evidence = keepsEvidence && existsSync(settings.home) ? `${directory}-failed` : undefined;
    if (evidence) cpSync(settings.home, evidence, { recursive: true });
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
    return evidence;
  }

  private async isHealthy(): Promise<true | undefined> {
    const { masterAddress, instances } = this.settings;
    for (const address of [masterAddress, ...instances.map((instance) => instance.address)]) {
      if ((await checkHealth(address)) !== 'serving') return undefined;
    }
    return true;
  }
}
