import { chmodSync, writeFileSync } from 'node:fs';

chmodSync('dist/cli/main.js', 0o755);

// tsc emits even when it fails, so only this stamp tells bootstrap.js that a build went through.
writeFileSync('dist/.built', '');
