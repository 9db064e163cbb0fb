// What `import … from 'pendulum-cluster'` gives. Every name here is a promise: see docs/library.md.
export { PendulumError } from '../core/basics/errors.js';
export { readScenarioFile } from './read-file.js';
export { connect } from './connect.js';
export { runScenario } from './run.js';
export { fit, type FitOptions, type FitResult } from './fit.js';
export { linearize, type LinearizeOptions, type LinearModel } from './linearize.js';
export { measure, type ClassSet, type MeasureOptions } from './measure.js';
export { publish, type PublishOptions, type PublishedPage } from './publish.js';
export { Simulation } from './simulation.js';
export { sweep, type SweepOptions, type SweepResult } from './sweep.js';

export type { MasterClient as Client } from '../cluster/client/master-client.js';
export type { ControlStream } from '../cluster/client/control-stream.js';
export type { LoopSample, LoopStats } from '../core/model/control-loop-types.js';
export type { CartState, Collision } from '../core/model/state-types.js';
export type { ScenarioInput as Scenario } from '../core/scenario/schema.js';
export type { SweepVerdict } from '../lab/sweeps/verdict/tally.js';
export type { Controller, RunResult, Sample } from '../lab/runs/types.js';
