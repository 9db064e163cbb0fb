// Times one contender on one scene, in a process of its own, and prints the figures as JSON.
const TIMED_US = 5e5;

const [contender, scene, count] = process.argv.slice(2);
const { create } = await import(`../${contender}.js`);

function bytesInUse() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

function processorUsOf(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

/** Each run starts afresh, since a cart under a steady force would gain speed without end. */
function tickUs(size) {
  let [spentUs, doneTicks] = [0, 0];
  for (; spentUs < TIMED_US; doneTicks += ticks) {
    const world = create(scene, size);
    // The first tick builds its programs, which once.ts times. Nor is what building left behind a part of a tick.
    world.advance(1);
    if (size > 100) globalThis.gc();
    spentUs += processorUsOf(() => world.advance(ticks));
    world.close?.();
  }
  return spentUs / doneTicks;
}

const ticks = Number(count) === 1 ? 3600 : 180;
// The warm-up is as long as a run, since faster motion reaches code that a slow start does not.
tickUs(Math.min(Number(count), 100));
const figures = { tickUs: tickUs(Number(count)) };
if (scene === 'springs') {
  // One small row takes less than the heap varies by.
  const COPIES = 20;
  const bytesBefore = bytesInUse();
  const worlds = Array.from({ length: COPIES }, () => create(scene, Number(count)));
  for (const world of worlds) world.advance(1);
  figures.bytes = (bytesInUse() - bytesBefore) / worlds.length;
}
console.log(JSON.stringify(figures));
