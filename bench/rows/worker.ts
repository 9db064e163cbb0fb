// Times one contender on one scene, in a process of its own, and prints the figures as JSON.
import { memory } from '../../dist/core/kernel/kernel.js';
import { millisecondsOf } from '../figures.js';
import { energyOf, SCENES, STRIDE_TICKS } from './scenes.js';

const WARM_MS = 1_000;
const TIMED_MS = 2_000;

const [contender, scene, count] = process.argv.slice(2);
const { create } = await import(`../${contender}.js`);

function bytesInUse() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const pendulums = SCENES[scene](Number(count));
const bytesBefore = bytesInUse();
const world = await create(pendulums, scene === 'free' ? 'pass-through' : 'bounce');
let ticksPerMs = 0;
for (let ticks = STRIDE_TICKS, spentMs = 0; spentMs < WARM_MS; ticks *= 2) {
  const ms = await millisecondsOf(() => world.advance(ticks));
  spentMs += ms;
  ticksPerMs = ticks / ms;
}
const ticks = STRIDE_TICKS * Math.ceil((TIMED_MS * ticksPerMs) / STRIDE_TICKS);
const tickMs = (await millisecondsOf(() => world.advance(ticks))) / ticks;
// Node counts no shared memory. The arena counts whole, since the bodies also fill what it had from the start.
const bytes = bytesInUse() - bytesBefore + memory.buffer.byteLength;
const energyShare = energyOf(await world.swings()) / energyOf(pendulums);
console.log(JSON.stringify({ tickMs, bytes, energyShare }));
await world.close?.();
