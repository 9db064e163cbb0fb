import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './cluster.js';

/** The fenced blocks of one language in a page of the manual. */
export function codeBlocksOf(page, language) {
  const text = readFileSync(join(projectRoot, page), 'utf8');
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, 'gms'))].map(([, block]) => block);
}

/** It downloads every dependency, so it is left to `npm run test:install`. */
export const isInstallBlock = (block) => block.includes('npm pack');
