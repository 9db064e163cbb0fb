import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { requireProgram } from './programs.js';

/** An authority, and a certificate from it for the addresses, as the settings that name their files. */
export function makeCertificates(mochaContext, directory, addresses = ['127.0.0.1']) {
  const openssl = requireProgram(mochaContext, 'openssl');
  const issue = (name, ...extra) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    // So that two authorities differ by name too.
    const subject = `/O=${basename(directory)}/CN=${name}`;
    execFileSync(openssl, ['req', '-x509', ...key, '-subj', subject, '-out', `${name}.pem`, ...extra], {
      cwd: directory,
      stdio: 'pipe',
    });
  };
  issue('ca');
  const names = `subjectAltName=${addresses.map((address) => `IP:${address}`).join()}`;
  issue('host', '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', names, '-addext', 'basicConstraints=CA:FALSE');
  return {
    PENDULUM_TLS_CA: join(directory, 'ca.pem'),
    PENDULUM_TLS_CERT: join(directory, 'host.pem'),
    PENDULUM_TLS_KEY: join(directory, 'host.key'),
  };
}
