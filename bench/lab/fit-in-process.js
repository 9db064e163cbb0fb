// fit-in-process.js FILE OPTIONS: prints the processor's seconds for each of some fits, once the code is loaded.
import { readFileSync } from 'node:fs';
import '../../dist/lab/fit/fit.js';
import '../../dist/lab/fit/format-fit-numbers.js';
import '../../dist/lab/recordings/recording.js';
import { fit } from '../../dist/library/fit.js';

const FIT_COUNT = 8;

const [path, options] = process.argv.slice(2);
const seconds = [];
for (let count = 0; count < FIT_COUNT; count++) {
  const start = process.cpuUsage();
  await fit(readFileSync(path), JSON.parse(options));
  const { user, system } = process.cpuUsage(start);
  seconds.push((user + system) / 1e6);
}
console.log(JSON.stringify(seconds));
