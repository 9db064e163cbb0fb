import { buildProgram } from '../../../src/cli/command-tree.ts';
import { capitalised, code, table } from '../markdown.js';

const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());
const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help.split('Examples:\n')[1].replace(/^ +/gm, '').trim();
}

function sectionOf(command) {
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...command.options.filter(({ hidden }) => !hidden).map((option) => [option.flags, help.optionDescription(option)]),
  ];
  return [
    `## ${nameOf(command)}`,
    `${capitalised(command.description())}.`,
    `\`\`\`sh\n${examplesOf(command)}\n\`\`\``,
    table(
      ['Argument or option', 'Meaning'],
      rows.map(([term, meaning]) => [code(term), capitalised(meaning)]),
    ),
  ];
}

const linkTo = (command) => `[${code(nameOf(command).replace(/^\S+ /, ''))}](#${nameOf(command).replaceAll(' ', '-')})`;

export default () => {
  const program = buildProgram();
  const groups = [...new Set(program.commands.map((command) => command.helpGroup()))];
  const commandsIn = (group) => program.commands.filter((command) => command.helpGroup() === group).flatMap(leavesOf);
  return [
    '# Commands',
    groups.map((group) => `- **${group}** ${commandsIn(group).map(linkTo).join(', ')}`).join('\n'),
    ...leavesOf(program).flatMap(sectionOf),
  ];
};
