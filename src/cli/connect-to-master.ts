// Everything heavy is imported on use, so that a command loads only what it needs.
import type { MasterClient } from '../cluster/client/master-client.js';
import type { Settings } from '../cluster/supervisor/settings/settings.js';

export async function loadSettings(): Promise<Settings> {
  return (await import('../cluster/supervisor/settings/settings.js')).readSettings();
}

/** Connects at the first call, to the master in the settings unless `server` names another. */
export function remoteMaster(server: string | undefined): MasterClient {
  let client: MasterClient | undefined;
  const connect = async (): Promise<MasterClient> => {
    const settings = await loadSettings();
    const { readCredentials } = await import('../cluster/supervisor/settings/secrets.js');
    const { connectMaster } = await import('../cluster/client/master-client.js');
    return (client ??= connectMaster(server ?? settings.masterAddress, readCredentials(settings)));
  };
  return {
    call: async (method, request, signal) => (await connect()).call(method, request, signal),
    async *watch(method, request, signal) {
      yield* (await connect()).watch(method, request, signal);
    },
    control: async (request, signal) => (await connect()).control(request, signal),
    close: () => client?.close(),
  };
}

export async function inProcessMaster(): Promise<Omit<MasterClient, 'control'>> {
  const { createInMemoryCluster } = await import('../cluster/in-memory/cluster.js');
  const { systemClock } = await import('../cluster/rpc/system-clock.js');
  const [{ openStore }, { IN_MEMORY }] = await Promise.all([
    import('../cluster/store/sqlite-store.js'),
    import('../cluster/store/sqlite/database.js'),
  ]);
  const master = createInMemoryCluster({ clock: systemClock, store: openStore(IN_MEMORY) });
  return { call: master.call.bind(master), watch: master.watch.bind(master), close: () => void master.close() };
}

export function warnOfLongWait(waitingFor: string[]): void {
  console.error(`Warning: time stands still, waiting for ${waitingFor.join(', ')}. Ctrl-C gives up.`);
}
