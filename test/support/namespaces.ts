// Hosts on a network of their own. Each namespace lives as long as a process of ours, and nothing names it, so the
// machine's own network is never touched and nothing can be left behind.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectSuccess } from './cluster-checks.js';
import { runProgram } from './programs.js';

const withSbin = (env) => ({ ...env, PATH: `${env.PATH}:/usr/sbin:/sbin` });

export async function requireNamespaces(mochaContext) {
  const { code, stderr } = await runProgram('sh', [join(import.meta.dirname, 'probe-namespaces.sh')]);
  if (code === 0) return;
  console.log(`      skipped, because network namespaces cannot be made (${stderr.trim()}):`);
  mochaContext.skip();
}

export async function createNamespace(cleanups) {
  const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo; exec cat'], { stdio: ['pipe', 'pipe', 'inherit'] });
  cleanups.push(() => holder.kill());
  await once(holder.stdout, 'data');
  expect(readlinkSync(`/proc/${holder.pid}/ns/net`)).not.to.equal(readlinkSync('/proc/self/ns/net'));
  const enter = ['--target', String(holder.pid), '--net'];
  const run = (command, { env = process.env, ...options } = {}) =>
    runProgram('nsenter', [...enter, ...command], { ...options, env: withSbin(env) });
  return {
    pid: holder.pid,
    run,
    shell: async (script) => expectSuccess(await run(['sh', '-ec', script])),
    /** Runs until the network is removed. */
    launch(command, options = {}) {
      const child = spawn('nsenter', [...enter, ...command], options);
      const exited = once(child, 'exit');
      cleanups.push(() => (child.kill(), exited));
      return child;
    },
  };
}

/** A host for each of the addresses, all on one bridge. Run the `cleanups`, last first, to remove it. */
export async function createNetwork(addresses, cleanups) {
  const hub = await createNamespace(cleanups);
  await hub.shell('ip link add name hub type bridge; ip link set hub up');
  const hosts = [];
  for (const [index, address] of addresses.entries()) {
    const host = await createNamespace(cleanups);
    await hub.shell(`ip link add name port${index} type veth peer name eth0 netns ${host.pid}
      ip link set port${index} master hub up`);
    await host.shell(`ip link set lo up; ip address add ${address}/24 dev eth0; ip link set eth0 up`);
    hosts.push({ ...host, address });
  }
  return hosts;
}

/** Drops every packet between the two, with no word to either. Resolves to what heals the link. */
export async function cutLink(host, { address }) {
  const table = `inet cut_${address.replaceAll('.', '_')}`;
  await host.shell(`nft 'add table ${table}
    add chain ${table} in { type filter hook input priority 0; }
    add chain ${table} out { type filter hook output priority 0; }
    add rule ${table} in ip saddr ${address} drop
    add rule ${table} out ip daddr ${address} drop'`);
  return () => host.shell(`nft delete table ${table}`);
}

/** A loopback address of this process that leads to the host's port, through a pipe. */
export async function tunnelTo(host, port, cleanups) {
  const relay = `process.stdin.pipe(net.connect({ host: '${host.address}', port: ${port}, noDelay: true })).pipe(process.stdout)`;
  const server = createServer({ noDelay: true }, (socket) => {
    const child = host.launch([process.execPath, '-e', relay], { stdio: ['pipe', 'pipe', 'ignore'] });
    for (const end of [socket, child.stdin]) end.on('error', () => socket.destroy());
    socket.pipe(child.stdin);
    child.stdout.pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}
