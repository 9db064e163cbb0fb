import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePorts, isListening } from './ports.js';
import { findProgram } from './programs.js';
import { waitFor } from './wait.js';

/** A real Mosquitto on a loopback port. Call `requireProgram(this, 'mosquitto')` first. */
export async function startMosquitto(wantedPort) {
  const port = wantedPort ?? (await freePorts());
  const directory = mkdtempSync(join(tmpdir(), 'mosquitto-'));
  const configPath = join(directory, 'mosquitto.conf');
  writeFileSync(configPath, `listener ${port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n`);
  const child = spawn(findProgram('mosquitto'), ['-c', configPath], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  await waitFor(() => isListening(port), 'Mosquitto to listen');
  return {
    port,
    url: `mqtt://127.0.0.1:${port}`,
    async stop() {
      child.kill();
      await exited;
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
