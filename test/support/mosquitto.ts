import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { freePorts, isListening } from './ports.js';
import { findProgram } from './programs.js';
import { waitFor } from './wait.js';

/**
 * A real Mosquitto on a loopback port. Call `requireProgram(this, 'mosquitto')` first. With the result of
 * `makeCertificates`, it speaks TLS.
 */
export async function startMosquitto(wantedPort?, certificates?) {
  const port = wantedPort ?? (await freePorts());
  const directory = mkdtempSync(join(tmpdir(), 'mosquitto-'));
  const configPath = join(directory, 'mosquitto.conf');
  const lines = [`listener ${port} 127.0.0.1`, 'allow_anonymous true', 'set_tcp_nodelay true'];
  if (certificates) {
    const { PENDULUM_TLS_CERT: cert, PENDULUM_TLS_KEY: key } = certificates;
    // Started by root, it would become a user that cannot read the key.
    lines.push(`certfile ${cert}`, `keyfile ${key}`, `user ${userInfo().username}`);
  }
  writeFileSync(configPath, `${lines.join('\n')}\n`);
  const child = spawn(findProgram('mosquitto'), ['-c', configPath], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  await waitFor(() => isListening(port), 'Mosquitto to listen');
  return {
    port,
    url: `${certificates ? 'mqtts' : 'mqtt'}://127.0.0.1:${port}`,
    async stop() {
      child.kill();
      await exited;
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
