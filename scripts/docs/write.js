// Makes docs/reference anew.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { REFERENCE, referencePages } from './reference.js';

const pages = await referencePages();
rmSync(REFERENCE, { recursive: true, force: true });
mkdirSync(REFERENCE);
for (const [path, text] of pages) writeFileSync(path, text);
