// Fails if the reference is stale, the manual is too long, or a link or a path in it leads nowhere.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { REFERENCE, referencePages } from './reference.js';

const MOST_WORDS = 20_000;

const read = (path) => readFileSync(path, 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const proseOf = (page) => read(page).replace(/^```.*?^```$/gms, '');
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, captured]) => captured);

async function staleReference() {
  const pages = await referencePages();
  return [...new Set([...pages.keys(), ...filesIn(REFERENCE, '')])]
    .filter((path) => !existsSync(path) || read(path) !== pages.get(path))
    .map((path) => `${path} is not what the code gives; run \`npm run docs\``);
}

/** As GitHub makes them. */
const anchorsOf = (page) =>
  captures(proseOf(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(link, from) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(from), path) : from;
  return existsSync(target) && (anchor === undefined || (target.endsWith('.md') && anchorsOf(target).includes(anchor)));
}

/** A path in backticks counts from the root, or from src/. */
function deadEndsIn(page) {
  const prose = proseOf(page);
  const links = captures(prose, /(?:\]\(|src=")(?!\w+:)([^)"]+)/g).filter((link) => !leadsSomewhere(link, page));
  const paths = captures(prose, /`((?:src|test|scripts|bench|core|lab|cluster|rig|library|cli)\/[\w/.-]*)`/g);
  const missing = paths.filter((path) => !existsSync(path) && !existsSync(join('src', path)));
  return [...links, ...missing].map((target) => `${page}: ${target} leads nowhere`);
}

const deadMentionsIn = (source) =>
  captures(read(source), /\b(docs\/[\w/-]+\.md(?:#[\w-]+)?)/g)
    .filter((link) => !leadsSomewhere(link, '.'))
    .map((link) => `${source}: ${link} leads nowhere`);

const pages = ['README.md', ...filesIn('docs', '.md')];
// Commands and examples count too. A table's bars and other bare signs do not.
const wordCount = pages
  .filter((page) => !page.startsWith(REFERENCE))
  .flatMap((page) => read(page).split(/\s+/))
  .filter((word) => /[\p{L}\p{N}]/u.test(word)).length;

const problems = [
  ...(await staleReference()),
  ...[...pages, 'CHANGELOG.md', ...filesIn('examples', '.md')].flatMap(deadEndsIn),
  ...['ecosystem.config.js', ...filesIn('src', '.ts'), ...filesIn('proto', '.proto')].flatMap(deadMentionsIn),
  ...(wordCount < MOST_WORDS ? [] : ['The manual is too long']),
];
console.log(`The manual has ${wordCount} words besides its reference, and must stay under ${MOST_WORDS}.`);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
