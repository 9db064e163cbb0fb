import { cruise, format } from 'dependency-cruiser';
import config from '../.dependency-cruiser.js';

const { output: result } = await cruise(['src'], { ...config.options, validate: true, ruleSet: config });
const report = await format(result, { outputType: 'err' });
console.log(report.output.trim());

// With a TypeScript that it does not support, dependency-cruiser reads nothing and passes.
const hasReadSource = result.modules.some(({ source }) => source.endsWith('.ts'));
if (!hasReadSource) console.error('dependency-cruiser read no TypeScript module, so nothing was checked.');
process.exitCode = hasReadSource && result.summary.error === 0 ? 0 : 1;
