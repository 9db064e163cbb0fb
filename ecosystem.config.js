// For `pm2 start ecosystem.config.js`. Settings come from the environment: see docs/reference/settings.md.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';

// PM2 loads this file with require(), which rules out `await import()`; a static import would fail before the check.
const require = createRequire(import.meta.url);

function declare() {
  if (!existsSync(new URL('dist/cluster/supervisor/pm2/ecosystem.js', import.meta.url))) {
    fail(`pendulum-cluster is not built yet: run "npm ci && npm run build" in ${import.meta.dirname}`);
  }
  const { declareApps } = require('./dist/cluster/supervisor/pm2/ecosystem.js');
  const { readSettings } = require('./dist/cluster/supervisor/settings/settings.js');
  try {
    return declareApps(readSettings());
  } catch (error) {
    fail(error.message);
  }
}

// PM2 would report a throw as a malformed file, with a stack trace.
function fail(message) {
  console.error(message);
  process.exit(1);
}

export const apps = declare();
