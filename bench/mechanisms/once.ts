// Work that is timed from a cold start, in a process of its own. It prints the figure.
import { Simulation } from '../../dist/library/index.js';
import { LANDING_CHAIN, scenarioOf } from './scenes.js';

function firstTickMs(scene, count) {
  // What any first scenario costs is no part of a new topology's.
  new Simulation(scenarioOf('lone', 1)).advance(1 / 60);
  const startMs = performance.now();
  new Simulation(scenarioOf(scene, count)).advance(1 / 60);
  return performance.now() - startMs;
}

const WORKS = {
  landing() {
    const seconds = 5;
    const before = process.cpuUsage();
    new Simulation(LANDING_CHAIN).advance(seconds);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6 / seconds;
  },
  'first-tick': () => firstTickMs('three-links', 1),
  'first-tick-of-springs': () => firstTickMs('springs', 1_000),
};

console.log(WORKS[process.argv[2]]());
