// Imported before all else, so that an unfit Node gets a message and no stack trace. scripts/bootstrap.js does the same
// for a clone that is not built yet.
import { createRequire } from 'node:module';
import { EXIT_FAILURE } from './exit-codes.js';

// PM2 loads ecosystem.config.js, an ES module, with require().
if (!process.features.require_module) {
  const { engines } = createRequire(import.meta.url)('../../package.json') as { engines: { node: string } };
  console.error(
    `pendulum-cluster needs Node ${engines.node}; this Node, ${process.version}, cannot require() ES modules`,
  );
  process.exit(EXIT_FAILURE);
}
