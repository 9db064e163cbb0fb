import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { freePorts, isListening } from './ports.js';
import { requireProgram } from './programs.js';
import { waitFor } from './wait.js';

/** A real nginx before the gateway, with its defaults but for the Host header and whatever `directives` say. */
export async function startNginx(mochaContext, origin, directives = '') {
  const program = requireProgram(mochaContext, 'nginx');
  const [port, directory] = [await freePorts(), mkdtempSync(join(tmpdir(), 'nginx-'))];
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const location = `location / { proxy_pass ${origin}; proxy_set_header Host $http_host; ${directives} }`;
  const http = `http { access_log off; ${paths.join(' ')} server { listen 127.0.0.1:${port}; ${location} } }`;
  writeFileSync(join(directory, 'nginx.conf'), `daemon off; user ${userInfo().username}; pid pid; events {} ${http}`);
  const child = spawn(program, ['-p', directory, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  await waitFor(() => isListening(port), 'nginx to listen');
  return {
    origin: `http://127.0.0.1:${port}`,
    async stop() {
      child.kill();
      await exited;
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
