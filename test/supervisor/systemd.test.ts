// The manual's recipe, read by systemd's own parsers.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { codeBlocksOf } from '../support/markdown.js';
import { requireProgram, runProgram } from '../support/programs.js';

/** It has the parser of `EnvironmentFile=`, and needs no running systemd. It then expands "$", which a unit does not. */
const GENERATOR = '/lib/systemd/user-environment-generators/30-systemd-environment-d-generator';

describe("the manual's recipe for systemd", () => {
  const blocks = codeBlocksOf('docs/deployment.md', 'ini');
  const unit = blocks.find((block) => block.includes('[Service]'));
  let directory, analyze;

  before(function () {
    analyze = requireProgram(this, 'systemd-analyze');
    directory = mkdtempSync(join(tmpdir(), 'pendulum-systemd-'));
  });
  after(() => directory && rmSync(directory, { recursive: true }));

  it('has a unit that systemd takes without a word, and that names the token', async () => {
    const path = join(directory, 'pendulum@master.service');
    writeFileSync(path, unit);
    const { code, stderr } = await runProgram(analyze, ['verify', path]);
    expect([code, stderr.split('\n').filter((line) => line.includes('pendulum'))]).to.deep.equal([0, []]);
    expect(unit).to.match(/^Environment=.*PENDULUM_TOKEN_FILE=/m);
  });

  it('has settings that systemd and a shell read alike', async () => {
    const path = join(directory, 'environment.d', 'pendulum.conf');
    mkdirSync(join(path, '..'));
    writeFileSync(
      path,
      blocks.find((block) => block.includes('PENDULUM_HOST=')),
    );
    const settingsAfter = async (script) => {
      const options = { env: { PATH: process.env.PATH, XDG_CONFIG_HOME: directory } };
      const lines = expectSuccess(await runProgram('sh', ['-ac', `${script}; env`], options)).split('\n');
      return readSettings(Object.fromEntries(lines.map((line) => line.split(/=(.*)/))));
    };
    const settings = await settingsAfter(`eval "$(${GENERATOR})"`);
    expect(settings).to.deep.equal(await settingsAfter(`. ${path}`));
    expect(settings.security).to.include({ tokenFile: '/etc/pendulum/token', tlsKey: '/etc/pendulum/host.key' });
  });
});
