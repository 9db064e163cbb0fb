// What `import … from 'pendulum-cluster'` gives. Every name here is a promise: see docs/library.md.
export { PendulumError } from '../model/errors.js';
export { readScenarioFile } from '../scenario/read-file.js';
export { connect } from './connect.js';
export { runWithUnitWarnings as runScenario } from './run-scenario.js';
export { Simulation } from './simulation.js';

export type { MasterClient as Client } from '../client/master-client.js';
export type { ControlStream } from '../client/control-stream.js';
export type { LoopSample, LoopStats } from '../model/loop.js';
export type { CartState, Collision } from '../model/reports.js';
export type { ScenarioInput as Scenario } from '../scenario/schema.js';
export type { Controller, RunResult, Sample } from './types.js';
