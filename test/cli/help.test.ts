import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { buildProgram } from '../../src/cli/command-tree.js';
import { projectRoot } from '../support/cluster.js';
import { runProgram } from '../support/programs.js';

const familyOf = (command) => [command, ...command.commands.flatMap(familyOf)];
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return [...(help.split('\nExamples:\n')[1] ?? '').matchAll(/^ {2}.*?\b(pendulum .*)$/gm)].map(([, line]) => line);
}

/** Parses it as the real command line does, but acts on nothing. Returns the name of the command that it reaches. */
function commandReachedBy(example) {
  const words = [...example.replace(/ [>|#] .*/, '').matchAll(/"(.*?)"|'(.*?)'|\S+/g)];
  const program = buildProgram();
  let reached;
  for (const command of familyOf(program).filter(({ commands }) => commands.length === 0)) {
    command.action(() => void (reached = nameOf(command)));
  }
  program.parse(
    words.slice(1).map(([bare, doubleQuoted, quoted]) => doubleQuoted ?? quoted ?? bare),
    { from: 'user' },
  );
  return reached;
}

describe('the help of the command line', () => {
  const commands = familyOf(buildProgram());

  it('has examples for every command, which parse and are of that command', () => {
    for (const command of commands) {
      const examples = examplesOf(command);
      expect(examples, `the examples of ${nameOf(command)}`).not.to.have.lengthOf(0);
      const reached = examples.map((example) => `${commandReachedBy(example)} `);
      const own = reached.filter((name) => name.startsWith(`${nameOf(command)} `));
      expect(own, `those of ${nameOf(command)} itself`).not.to.have.lengthOf(0);
    }
  });

  it('offers --json on every command that acts', () => {
    const lacking = commands.filter(
      ({ commands, options }) => commands.length === 0 && !options.some(({ long }) => long === '--json'),
    );
    expect(lacking.map(nameOf)).to.deep.equal([]);
  });

  it('has every command in the manual', () => {
    const page = readFileSync(join(projectRoot, 'docs/reference/commands.md'), 'utf8');
    for (const command of commands[0].commands)
      expect(page).to.match(new RegExp(`\`(pendulum )?${command.name()}[ \`]`));
  });

  const pendulum = (...args) => runProgram(process.execPath, [join(projectRoot, 'dist/cli/main.js'), ...args]);

  it("gives the package's version", async () => {
    const { version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
    expect(await pendulum('--version')).to.deep.equal({ code: 0, stdout: `${version}\n`, stderr: '' });
  });

  it('exits 0 when asked for, and 2 with a suggestion after a slip', async () => {
    const [help, slip] = await Promise.all([pendulum('run', '--help'), pendulum('swep')]);
    expect([help.code, slip.code]).to.deep.equal([0, 2]);
    expect(help.stdout).to.include('Examples:\n  pendulum run ');
    expect(slip.stderr).to.match(/Did you mean.*sweep/);
  });
});
