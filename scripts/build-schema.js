// Publishes the JSON Schema of scenario files. Each build makes it anew from the validator, so it cannot go stale.
import { writeFileSync } from 'node:fs';
import { scenarioJsonSchema } from '../dist/core/scenario/file/json-schema.js';

writeFileSync(new URL('../dist/scenario.schema.json', import.meta.url), `${JSON.stringify(scenarioJsonSchema())}\n`);
