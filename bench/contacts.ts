// A chain of 50 bobs on pivots 3.8 cm apart: what the contact cache saves, and what position correction costs.
import { applyCommand } from '../src/core/engine/commands.js';
import { Simulation } from '../src/core/engine/simulation.js';
import { row } from '../test/support/contact-scenes.js';
import { EngineRun, resolveScenario } from '../test/support/engine.js';

const SETTLING_TICKS = 60;
const TICKS = 600;
const RUNS = 5;

/** Sums the time spent in the methods, counting a call from one to another once. */
function timeMethods(object, names) {
  const timer = { ms: 0 };
  let depth = 0;
  for (const name of names) {
    const method = object[name].bind(object);
    object[name] = (...args) => {
      const startMs = performance.now();
      depth++;
      const result = method(...args);
      if (--depth === 0) timer.ms += performance.now() - startMs;
      return result;
    };
  }
  return timer;
}

function measure(isCold) {
  const simulation = Simulation.load(resolveScenario({ maxTime: 0, onCollision: 'bounce', pendulums: row(50, 3.8) }));
  const { pipeline } = simulation.world;
  const { cache, resolver } = pipeline;
  const whole = timeMethods(pipeline, ['advanceFrame', 'expireOldEntries', 'execute', 'finishFrame', 'settle']);
  const correction = timeMethods(resolver.corrector, ['overlapsAmong', 'correct']);
  const totals = () => [resolver.solver.linearSolveCount, whole.ms, correction.ms];
  const figures = ([solves, wholeMs, correctionMs], ticks) => ({
    'linear solves a tick': solves / ticks,
    'pipeline ms a tick': wholeMs / ticks,
    'correction %': (100 * correctionMs) / wholeMs,
  });

  // The start removes the overlaps, so the timers go on before it.
  const run = new EngineRun(applyCommand(simulation, { type: 'start', isManual: true, timeScale: 1 }));
  let atSettled;
  for (let tick = 1; tick <= TICKS; tick++) {
    if (isCold) {
      cache.records.fill(0);
      cache.points.clear();
    }
    run.to({ tick, thirds: 0 });
    if (tick === SETTLING_TICKS) atSettled = totals();
  }
  const sinceSettled = totals().map((total, index) => total - atSettled[index]);
  return { settled: figures(sinceSettled, TICKS - SETTLING_TICKS), 'whole run': figures(totals(), TICKS) };
}

const median = (values) => Number(values.toSorted((p, q) => p - q)[values.length >> 1].toFixed(3));

// Lets the compiler warm up.
measure(false);
const table = {};
for (const cache of ['warm', 'cold']) {
  const runs = Array.from({ length: RUNS }, () => measure(cache === 'cold'));
  for (const [part, figures] of Object.entries(runs[0])) {
    const medians = Object.keys(figures).map((name) => [name, median(runs.map((run) => run[part][name]))]);
    table[`${cache}, ${part}`] = Object.fromEntries(medians);
  }
}
console.log(
  `Medians of ${RUNS} runs of ${TICKS} ticks from an overlapped start; settled is after tick ${SETTLING_TICKS}.`,
);
console.table(table);
