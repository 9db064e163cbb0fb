// What a force or a link costs, beside a lone pendulum and beside heyoka. HEYOKA_PYTHON names a Python that has heyoka.py.
import { execFileSync } from 'node:child_process';
import { median, repeated, reportTarget, rounded } from '../figures.js';
import { compare, LIBRARY, ROUNDS } from './compare.js';
import { create } from './library.js';
import { chainsOf } from './scenes.js';

const COUNT = 400;
const TICKS = 180;

function heyokaUs(scene, linkCount) {
  const input = JSON.stringify([chainsOf(COUNT, linkCount), TICKS]);
  const python = process.env.HEYOKA_PYTHON ?? 'python3';
  const { tickUs, lanes, angles } = JSON.parse(execFileSync(python, ['bench/peers/heyoka_chains.py'], { input }));
  const world = create(scene, 1);
  world.advance(TICKS);
  const apartRad = Math.max(...world.angles().map((angle, index) => Math.abs(angle - angles[index])));
  console.log(
    `heyoka in ${lanes} lanes, ${scene}: ${rounded(tickUs)} µs each, ${apartRad.toExponential(0)} rad from ours`,
  );
  return tickUs;
}

const inOwnProcess = (work) =>
  Number(execFileSync(process.execPath, ['--import=tsx', 'bench/mechanisms/once.ts', work]));

export async function benchEngine() {
  const scenes = ['lone', 'drag', 'two-links', 'three-links'];
  const [lone, drag, two, three] = (await compare(...scenes.map((scene) => [LIBRARY, scene, COUNT]))).map(
    ({ tickUs }) => tickUs / COUNT,
  );
  reportTarget('a pendulum with drag, over a lone one', drag / lone, { atMost: 8 });
  reportTarget('two links, over a lone pendulum', two / lone, { atMost: 16 });
  reportTarget('three links, over two', three / two, { atMost: 2.5 });
  reportTarget("two links, over heyoka's time", two / heyokaUs('two-links', 2), { atMost: 2 });
  console.log(`three links, over heyoka's time: ${rounded(three / heyokaUs('three-links', 3))}`);
  const [landing, firstTick] = await repeated(2, async (at) =>
    median(await repeated(ROUNDS, () => inOwnProcess(['landing', 'first-tick'][at]))),
  );
  reportTarget('20 links that land on a floor, s of processor time for a simulated one', landing, { atMost: 1 });
  reportTarget('three links, ms from the scenario to their first tick', firstTick, { atMost: 50 });
  console.log(`1,000 on springs, ms to their first tick: ${rounded(inOwnProcess('first-tick-of-springs'))}`);
}
