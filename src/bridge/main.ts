// The Node child of the Python package. scripts/build-python-engine.js bundles it.
import { leavePythonsFolder } from './calls/controllers.js';
import { drawFit, fit } from './calls/fit.js';
import { drawModes, linearize } from './calls/linearize.js';
import { measure } from './calls/measure.js';
import { drawRun, run } from './calls/run.js';
import { load } from './calls/scenario-source.js';
import { onSimulation, openSimulation } from './calls/simulation.js';
import { sweep, sweepPart } from './calls/sweep.js';
import { endWithParent } from './end-with-parent.js';
import { ENVIRONMENT_CALLS } from './environments/calls.js';
import { REPLY, serve } from './serve.js';
import { writeValue } from './values.js';

// Standard output carries frames. Node's own stream on it would mix text in, and make writes fail where they should block.
Object.defineProperty(process, 'stdout', { get: () => process.stderr });
leavePythonsFolder();
endWithParent(Number(process.argv[2]));
writeValue(REPLY.result, 'ready');

await serve({
  ...ENVIRONMENT_CALLS,
  load,
  run,
  drawRun,
  openSimulation,
  onSimulation,
  linearize,
  drawModes,
  sweep,
  sweepPart,
  fit,
  drawFit,
  measure,
});
