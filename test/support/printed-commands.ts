// Finds the commands that the product shows to its users.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { buildProgram } from '../../src/cli/command-tree.js';
import { projectRoot } from './cluster.js';

const familyOf = (command) => [command, ...command.commands.flatMap(familyOf)];
const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const filesIn = (directory, pattern) =>
  readdirSync(join(projectRoot, directory), { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(directory, name));

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return [...(help.split('\nExamples:\n')[1] ?? '').matchAll(/^ {2}(.+)$/gm)].map(([, line]) => line);
}

export const helpExamples = () => [...new Set(familyOf(buildProgram()).flatMap(examplesOf))];

/** Whatever is in backticks and starts with a program's name, and any bare "pendulum COMMAND" to the end of its line. */
export function commandsIn(text) {
  const names = buildProgram().commands.map((command) => command.name());
  const quoted = /[`"]((?:pendulum|npx|npm|pm2|curl|grpcurl|mosquitto_\w+) [^`"]+)[`"]/;
  const bare = `\\b(pendulum (?:${names.join('|')})\\b.*)`;
  return [...text.matchAll(new RegExp(`${quoted.source}|${bare}`, 'g'))].map(([, first, second]) => first ?? second);
}

export const commandsInExampleFiles = () => filesIn('examples', /\.yaml$/).flatMap((path) => commandsIn(read(path)));

/** From every string of the source, with VALUE for what is filled in, and from the contracts and the dashboard's page. */
export function commandsInMessages() {
  const scripts = [...filesIn('src', /\.ts$/), ...filesIn('scripts', /\.js$/), 'ecosystem.config.js'];
  const pages = [...filesIn('src', /\.html$/), ...filesIn('proto', /\.proto$/)];
  return [
    ...scripts.map((path) => [path, stringsIn(path).join('\n')]),
    ...pages.map((path) => [path, read(path)]),
  ].flatMap(([path, text]) => commandsIn(text).map((command) => ({ path, command })));
}

function stringsIn(path) {
  const strings = [];
  const visit = (node) => {
    if (ts.isStringLiteralLike(node)) strings.push(node.text);
    if (ts.isTemplateExpression(node))
      strings.push(
        [node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join('VALUE'),
      );
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest));
  return strings;
}

/** Whether the line has the words of the mention, in order. A word in capitals stands for any. */
export function isInstanceOf(mention, line) {
  const words = line.split(' ');
  let place = 0;
  return mention.split(' ').every((wanted) => {
    place = words.findIndex((word, index) => index >= place && (word === wanted || /^[A-Z]{2}/.test(wanted))) + 1;
    return place > 0;
  });
}
