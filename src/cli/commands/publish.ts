import { format, parse } from 'node:path';
import type { Command } from 'commander';
import { badInput } from '../../core/basics/errors.js';
import { openScenarioFile, SCENARIO_FILE_HELP, withWarningsOf } from '../args/scenario-arguments.js';
import { JSON_HELP } from '../args/typed-parameters.js';
import { requireSeparateFiles, STANDARD_OUTPUT, writeOutput } from '../output/file-or-stdout.js';

const GALLERY_PATH = 'gallery.html';
const PAGE_NAME = /\.html?$/i;
const SCENARIO_NAME = /\.(ya?ml|jsonc?)$/i;

interface Options {
  locked?: boolean;
  hide?: string[];
  json?: boolean;
}

/** One name alone is the gallery's if it is a page's, and otherwise the scenario's. */
function pathsOf(first = GALLERY_PATH, second?: string): { source?: string; out: string } {
  if (second === undefined) {
    if (PAGE_NAME.test(first)) return { out: first };
    const { dir, name } = parse(first);
    return { source: first, out: first === '-' ? STANDARD_OUTPUT : format({ dir, name, ext: '.html' }) };
  }
  if (SCENARIO_NAME.test(second))
    throw badInput(`${second} would be overwritten with a page; give the scenario first, and then OUT.html`);
  return { source: first, out: second };
}

async function publish(first: string | undefined, second: string | undefined, { json, ...options }: Options) {
  const { source, out } = pathsOf(first, second);
  await requireSeparateFiles(source, { 'the page': out, '--json': json ? STANDARD_OUTPUT : undefined });
  const file = source === undefined ? undefined : await openScenarioFile(source);
  const { publishFile } = await import('../../library/publish-file.js');
  const { html, warnings } = withWarningsOf(file, await publishFile(file, options));
  await writeOutput(out, html);

  const { hide = [] } = options;
  if (hide.length > 0)
    console.error(
      `The page does not show ${hide.join(', ')}, but its source still holds every value, for anyone to read.`,
    );
  const bytes = Buffer.byteLength(html);
  if (json) {
    console.log(JSON.stringify({ file: out, bytes, warnings }, null, 2));
    return;
  }
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  if (out === STANDARD_OUTPUT) return;
  const what = file ? '' : ', a gallery of all examples';
  console.log(`Wrote ${out} (${(bytes / 1e6).toFixed(1)} MB)${what}. Open it in a browser; it needs no network.`);
}

export function addPublishCommand(program: Command): void {
  program
    .command('publish')
    .description('write one HTML file that runs a scenario, or a gallery of all examples, in a browser')
    .argument('[file]', `${SCENARIO_FILE_HELP} (default: the gallery)`)
    .argument('[out.html]', `the page (default: the scenario's name with .html, or ${GALLERY_PATH})`)
    .option('--locked', "give only the student's view, without the editor")
    .option(
      '--hide <field>',
      'keep this value off the page, whose source still holds it; named as in a sweep, and repeatable',
      (field: string, earlier: string[] | undefined) => [...(earlier ?? []), field],
    )
    .option('--json', JSON_HELP)
    .action(publish);
}
