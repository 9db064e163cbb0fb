import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'chai';
import { prepareCluster, projectRoot } from '../support/cluster.js';
import { codeBlocksOf, isInstallBlock } from '../support/markdown.js';
import { requireProgram } from '../support/programs.js';
import { waitFor } from '../support/wait.js';

const commands = codeBlocksOf('README.md', 'sh')
  .filter((block) => !isInstallBlock(block))
  .flatMap((block) => block.trim().split('\n'))
  .map((line) => line.replace(/ +#.*/, ''))
  // That was done before any test could run.
  .filter((command) => command !== 'npm install');

/** A command that matches none of these must only succeed. */
const OUTPUTS = [
  [/^npm start/, /Started examples\/five-pendulums\.yaml/],
  [/pendulum (status|up)/, /The cluster is healthy/],
  [/^npm stop|pendulum down/, /Stopped pendulum-gateway, pendulum-master/],
  [/pendulum run/, /State hash: \w+/],
  [/pendulum run examples\/lqr/, /7 expectations passed/],
  [/pendulum sweep examples\/lqr/, /10 of 10/],
  [/ describe /, /rpc AdvanceTime/],
  [/GetState/, /"stateHash"/],
];
const FOLLOWS_LOGS = /pm2 logs|logs --follow/;

describe("the README's commands, in order", () => {
  let cluster, cwd, env;

  before(async function () {
    const grpcurl = requireProgram(this, 'grpcurl');
    cluster = await prepareCluster();
    // A stand-in for the clone, so that the files which the commands write do not land in the real one.
    cwd = join(dirname(cluster.settings.home), 'clone');
    mkdirSync(cwd);
    for (const name of readdirSync(projectRoot).filter((name) => !/\.(svg|png|csv)$/.test(name))) {
      symlinkSync(join(projectRoot, name), join(cwd, name));
    }
    env = {
      ...Object.fromEntries(Object.entries(cluster.env).filter(([name]) => !name.startsWith('npm_'))),
      PATH: [dirname(grpcurl), cluster.env.PATH].join(delimiter),
      // So that npx can never fetch another package of that name.
      npm_config_offline: 'true',
      npm_config_cache: join(cwd, '../npm'),
      npm_config_update_notifier: 'false',
    };
  });
  after(() => cluster?.stop());

  it('are found', () => expect(commands).to.include('npm start'));

  for (const command of commands) {
    it(command, async () => {
      const { masterAddress, gatewayUrl } = cluster.settings;
      const local = command
        .replaceAll('127.0.0.1:50051', masterAddress)
        .replaceAll('http://127.0.0.1:3000', gatewayUrl);
      // In a process group of its own, so that ending it reaches what npx has started.
      const shell = spawn('sh', ['-c', local], { cwd, env, detached: true });
      const closed = once(shell, 'close');
      let output = '';
      for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (chunk) => (output += chunk));
      if (FOLLOWS_LOGS.test(command)) {
        await waitFor(() => /"role":"master"|info +pendulum-master/.test(output), "the master's log").finally(() => {
          process.kill(-shell.pid);
          return closed;
        });
        return;
      }
      expect(await closed, output).to.deep.equal([0, null]);
      for (const [pattern, expected] of OUTPUTS) if (pattern.test(command)) expect(output).to.match(expected);
      for (const [, name] of command.matchAll(/--(?:figure|csv) (\S+)/g)) {
        expect(readFileSync(join(cwd, name), 'utf8').split('\n')).to.have.lengthOf.above(10);
      }
    });
  }
});
