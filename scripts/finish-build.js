import { chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';

// tsc leaves the output of a source that has gone, where PM2 or `npm pack` would still find it.
for (const path of readdirSync('dist', { recursive: true })) {
  const source = path.replace(/\.(js|js\.map|d\.ts)$/, '.ts');
  if (source !== path && !path.startsWith('dashboard') && !existsSync(`src/${source}`)) rmSync(`dist/${path}`);
}

chmodSync('dist/cli/main.js', 0o755);

// A build can fail half way, so only this stamp tells bootstrap.js that a build went through.
writeFileSync('dist/.built', '');
