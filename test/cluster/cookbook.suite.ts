import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, delimiter, join } from 'node:path';
import { expect } from 'chai';
import { projectRoot } from '../support/cluster.js';
import { requireProgram } from '../support/programs.js';
import { sharedCluster } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

const page = readFileSync(join(projectRoot, 'docs/grpc.md'), 'utf8');
const [prelude, ...blocks] = [...page.matchAll(/^```sh\n(.*?)^```$/gms)].map(([, block]) => block);
/** A recipe is a paragraph: a command, and then a comment for each reply or for the error. */
const recipes = blocks
  .flatMap((block) => block.trim().split('\n\n'))
  .map((paragraph) => paragraph.split('\n# '))
  .map(([command, ...claims]) => ({ command, claims }));

/** An object may have more fields than claimed, and a number of five decimals or more is rounded. */
function expectClaim(actual, claimed, path = 'the reply') {
  const decimals = typeof claimed === 'number' ? (String(claimed).split('.')[1]?.length ?? 0) : 0;
  if (typeof claimed !== 'object') {
    expect(decimals >= 5 ? Number(actual?.toFixed(decimals)) : actual, path).to.equal(claimed);
    return;
  }
  if (Array.isArray(claimed)) expect(actual, path).to.have.lengthOf(claimed.length);
  else expect(actual, path).to.be.an('object');
  for (const [key, value] of Object.entries(claimed)) expectClaim(actual[key], value, `${path}.${key}`);
}

const repliesIn = (stdout) => (stdout.match(/^\{(\}|\n.*?^\})$/gms) ?? []).map((reply) => JSON.parse(reply));

describe('the grpcurl cookbook', function () {
  let env;

  before(async function () {
    const grpcurl = requireProgram(this, 'grpcurl');
    ({ env } = await sharedCluster());
    env = { ...env, PATH: [dirname(grpcurl), env.PATH].join(delimiter) };
  });

  async function execute(command, replyCount) {
    // In a process group of its own, so that ending a watch reaches grpcurl as well as the shell.
    const shell = spawn('sh', ['-c', prelude + command], { env, detached: true });
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output)) shell[name].on('data', (chunk) => (output[name] += chunk));
    const closed = once(shell, 'close');
    if (command.startsWith('call Watch')) {
      try {
        await waitFor(() => repliesIn(output.stdout).length >= replyCount, 'the replies of the watch');
      } finally {
        if (shell.exitCode === null) process.kill(-shell.pid);
      }
    }
    const [code] = await closed;
    return { code, ...output };
  }

  it('has recipes, each with a claim', () => {
    expect(recipes).not.to.have.lengthOf(0);
    for (const { command, claims } of recipes) expect(claims, command).not.to.have.lengthOf(0);
  });

  recipes.forEach(({ command, claims }, index) => {
    it(`holds in recipe ${index + 1}, ${command.split(' ')[1]}`, async () => {
      const { code, stdout, stderr } = await execute(command, claims.length);
      if (claims[0].startsWith('Code:')) {
        expect(stderr).to.include(claims[0]);
        return;
      }
      expect(stderr).to.equal('');
      const replies = repliesIn(stdout);
      const wasInterrupted = code === null;
      expectClaim(
        wasInterrupted ? replies.slice(0, claims.length) : replies,
        claims.map((claim) => JSON.parse(claim)),
      );
    });
  });
});
