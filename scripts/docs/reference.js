// docs/reference, as the code gives it. Each file in pages/ returns the blocks of one page.
import { readdirSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';

export const REFERENCE = 'docs/reference';

/** The text of each page, by its path. */
export async function referencePages() {
  const pages = new Map();
  for (const file of readdirSync(new URL('pages', import.meta.url))) {
    const path = `${REFERENCE}/${file.replace(/js$/, 'md')}`;
    const { default: blocksOf } = await import(`./pages/${file}`);
    const notice = `<!-- Made by \`npm run docs\`. To change it, change what scripts/docs/pages/${file} reads. -->`;
    const text = [notice, ...(await blocksOf())].join('\n\n');
    pages.set(path, await format(text, { ...(await resolveConfig(path)), filepath: path }));
  }
  return pages;
}
