// The Node child of the Python package. scripts/build-python-engine.js bundles it.
import { endWithParent } from './end-with-parent.js';
import { REPLY, serve } from './serve.js';
import { writeValue } from './values.js';

// Standard output carries frames. Node's own stream on it would mix text in, and make writes fail where they should block.
Object.defineProperty(process, 'stdout', { get: () => process.stderr });
endWithParent(Number(process.argv[2]));
writeValue(REPLY.result, 'ready');

await serve({
  echo: ({ value }: { value: unknown }) => value,
});
