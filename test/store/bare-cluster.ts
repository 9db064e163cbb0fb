import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { prepareCluster } from '../support/cluster.js';
import { runProgram } from '../support/programs.js';
import { cliPath } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

export const SWINGING = { maxTime: 0, pendulums: [{ angle: 0.5 }] };

/** By name. The lock is left out, since it is empty. */
export function digestsIn(folder) {
  const names = readdirSync(folder).filter((name) => !name.endsWith('-lock'));
  const digestOf = (name) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return Object.fromEntries(names.map((name) => [name, digestOf(name)]));
}

export function flipBit(file, offset, bit = 0) {
  const bytes = readFileSync(file);
  bytes[offset] ^= 1 << bit;
  writeFileSync(file, bytes);
}

/** A real broker and instance, and masters that nothing restarts. Always `stop()` it. */
export async function bareCluster(overrides = {}) {
  const cluster = await prepareCluster({ PENDULUM_INSTANCES: '1', ...overrides });
  const children = [];
  const launch = (role, { wrapper = [], home = cluster.settings.home } = {}) => {
    const [program, ...args] = [...wrapper, process.execPath, cliPath, 'serve', role];
    const child = spawn(program, args, { env: { ...cluster.env, PENDULUM_HOME: home } });
    const exited = once(child, 'close');
    const daemon = { log: '', exited, end: async (signal) => (child.kill(signal), (await exited)[0]) };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (daemon.log += text));
    children.push(daemon);
    return daemon;
  };
  launch('broker');
  launch('instance-0');
  const client = connectMaster(cluster.masterAddress);
  const call = (method, request = {}) => client.call(method, request);
  const state = async (simulation?) => (await call('GetState', { simulation })).state;
  async function untilReady(master, simulation?) {
    const isReady = async () => {
      const { instances, brokerConnected } = await call('ListInstances', { simulation });
      return brokerConnected && instances[0].connected;
    };
    await waitFor(isReady, 'the master').catch((cause) => {
      throw new Error(master.log, { cause });
    });
    return master;
  }
  return {
    ...cluster,
    client,
    call,
    state,
    /** An instance that stalls for a second is a problem until it answers again. */
    untilNoProblems: (simulation?) =>
      waitFor(async () => expect((await state(simulation)).problems).to.deep.equal([]), 'no problems'),
    untilReady,
    launchMaster: (options?) => launch('master', options),
    startMaster: (options?) => untilReady(launch('master', options), options?.simulation),
    pendulumIn: (home, ...args) =>
      runProgram(process.execPath, [cliPath, ...args], { env: { ...cluster.env, PENDULUM_HOME: home } }),
    endMasters: () => Promise.all(children.splice(2).map(({ end }) => end('SIGKILL'))),
    async stop() {
      client.close();
      await Promise.all(children.map(({ end }) => end('SIGKILL')));
      await cluster.stop();
    },
  };
}
