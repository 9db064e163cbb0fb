// Fills in the page that the build has made.
import { readFile } from 'node:fs/promises';
import { badInput } from '../core/basics/errors.js';
import { prepare, type PublishedFile, type PublishOptions } from '../lab/publish/prepare.js';
import { PUBLICATION_ID } from '../lab/publish/publication.js';

const TEMPLATE_URL = new URL('../../dist/published-page.html', import.meta.url);
const MOST_PAGE_BYTES = 2_000_000;

export interface PublishedPage {
  html: string;
  warnings: string[];
}

export async function publishFile(file: PublishedFile | undefined, options: PublishOptions): Promise<PublishedPage> {
  const { publication, title, warnings } = prepare(file, options);
  const template = await readFile(TEMPLATE_URL, 'utf8');
  // With no "<", neither can end its element or begin a comment.
  const titleText = title.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const json = JSON.stringify(publication).replaceAll('<', '\\u003c');
  const html = template.replace(
    /<title>.*?<\/title>/,
    () => `<title>${titleText}</title>\n<script type="application/json" id="${PUBLICATION_ID}">${json}</script>`,
  );
  const excessBytes = Buffer.byteLength(html) - MOST_PAGE_BYTES;
  if (excessBytes > 0) {
    const [takenKb, excessKb] = [Buffer.byteLength(json), excessBytes].map((bytes) => Math.ceil(bytes / 1000));
    throw badInput(`the scenario takes ${takenKb} kB, which is ${excessKb} kB more than a page of 2 MB has room for`);
  }
  return { html, warnings };
}
