import { ADVANCE_CALLS } from './advance-calls.js';
import { EVENT_CALLS } from './event-calls.js';
import { LOOP_CALLS, LOOP_READS } from './control-loop-calls.js';
import { READ_CALLS } from './read-calls.js';
import { RUN_CALLS } from './run-calls.js';
import { SCENARIO_CALLS } from './scenario-calls.js';
import { SCENE_CALLS } from './scene-calls.js';
import { COPY_CALLS, TIME_TRAVEL_CALLS, TIME_TRAVEL_STREAMS } from './time-travel-calls.js';
import { WATCH_CALLS } from './watch-calls.js';

export const UNARY_SIMULATION_CALLS = {
  ...SCENARIO_CALLS,
  ...SCENE_CALLS,
  ...RUN_CALLS,
  ...ADVANCE_CALLS,
  ...EVENT_CALLS,
  ...READ_CALLS,
  ...LOOP_READS,
  ...TIME_TRAVEL_CALLS,
};
export const SIMULATION_STREAMS = { ...WATCH_CALLS, ...TIME_TRAVEL_STREAMS };
export const SIMULATION_CALLS = { ...UNARY_SIMULATION_CALLS, ...SIMULATION_STREAMS, ...LOOP_CALLS, ...COPY_CALLS };
