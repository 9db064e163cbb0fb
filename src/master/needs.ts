import type { UnaryMethod, WatchMethod } from '../coordinator/api.js';

/** "token" is any valid one; "read" and "control" are on the simulation that the request names. */
export type Need = 'token' | 'read' | 'control' | 'cluster';

const METHODS_BY_NEED: Record<Exclude<Need, 'cluster'>, (UnaryMethod | WatchMethod | 'Step')[]> = {
  token: ['GetAccess', 'ListSimulations'],
  read: [
    'GetScenario',
    'GetScene',
    'Validate',
    'ListEvents',
    'GetState',
    'WatchState',
    'ListCollisions',
    'WatchCollisions',
    'ListStops',
    'ListCheckpoints',
    'GetTrajectory',
    'ExportRun',
    'ListInstances',
  ],
  control: [
    'LoadScenario',
    'SetRules',
    'ConfigurePendulum',
    'RemovePendulum',
    'Start',
    'Pause',
    'Resume',
    'SetTimeScale',
    'Stop',
    'Reset',
    'Clear',
    'AdvanceTime',
    'SetTime',
    'SkipToNextEvent',
    'Step',
    'StepOnce',
    'AddEvents',
    'CancelEvent',
    'CreateCheckpoint',
    'RestoreCheckpoint',
    'DeleteCheckpoint',
    'Rewind',
  ],
};

const NEEDS = new Map<string, Need>(
  Object.entries(METHODS_BY_NEED).flatMap(([need, methods]) => methods.map((method) => [method, need as Need])),
);

/** A method that is not listed needs the cluster token, so a new one starts out closed. */
export function needOf(method: string): Need {
  return NEEDS.get(method) ?? 'cluster';
}
