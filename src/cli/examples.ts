// What each command's --help ends with. A test runs every line, on the scenario that `init` writes.
import type { Command } from 'commander';

/** By the command's full name. An example is what follows that name. */
const EXAMPLES: Partial<Record<string, string[]>> = {
  '': [
    'init',
    'run scenario.yaml --figure plot.png',
    'sweep --vary angle=5deg..175deg:5deg',
    'up',
    'load scenario.yaml',
    'start',
  ],
  up: ['', '--json'],
  down: [''],
  status: ['', '--json'],
  serve: ['master', 'instance-0 --health-port 8086'],
  tokens: ['create bench --simulation lab', 'list --simulation lab'],
  'tokens create': ['viewer --simulation lab', 'bench --simulation lab --control'],
  'tokens list': ['--simulation lab'],
  'tokens revoke': ['bench --simulation lab'],
  logs: ['--follow', 'master 0 --lines 200', '--json'],
  simulations: ['create lab', 'list', 'delete lab'],
  'simulations create': ['lab --file scenario.yaml', 'scratch --not-durable'],
  'simulations list': [''],
  'simulations delete': ['lab'],
  drill: ['', 'scenario.yaml --faults 100 --seed 7'],
  run: [
    'scenario.yaml',
    'scenario.yaml --csv trajectory.csv --rate 100 --svg plot.svg',
    'scenario.yaml --plot phase --from 2s --to 8s --figure phase.png',
    'endless.yaml --max-time 90s --swing all',
    'scenario.yaml --server 127.0.0.1:50051 --json',
  ],
  sweep: [
    '--vary angle=5deg..175deg:5deg --csv period.csv',
    'scenario.yaml --vary 1.mass=200g..2kg:200g --vary restitution=0..1 --swing last',
    '--vary angle=5deg,10deg,20deg,40deg --vary damping=0.2 --swing first --figure period.png',
    'driven.yaml --vary driveTorque=1.14..1.18 --section --from 400s --figure bifurcation.png --csv section.csv',
    '--vary angle=5deg..175deg:5deg --shard 2/8 --csv part-2.csv',
  ],
  fit: [
    'recording.csv --figure fit.png --save fitted.yaml',
    'recording.csv --free length,damping --time 1 --angle 2 --unit deg',
    'recording.csv damped.yaml --free --json',
  ],
  init: ['', 'lab.json'],
  load: ['scenario.yaml', 'scenario.yaml --simulation lab'],
  validate: ['scenario.yaml', '--simulation lab'],
  scenario: ['> saved.yaml'],
  configure: ['0 --length 40 --angle 0.5', '1 --pivot-x 20 --vertices "-2,0 2,0 0,3"'],
  rules: ['', '--on-collision bounce --restitution 0.8'],
  remove: ['1'],
  clear: [''],
  start: ['', '--speed 0.25', '--manual'],
  pause: [''],
  resume: [''],
  speed: ['10', 'max'],
  stop: [''],
  reset: ['', '--angle 0=0.5 --angular-velocity 1=-2'],
  advance: ['2.5', '60 --until-collision'],
  'set-time': ['8', '8 --skip-events'],
  skip: [''],
  step: ['', '0.01 --torque 0=0.4 --json', '0.02 --force trolley=-1.5'],
  push: ['0 1.5', '0 -1.5 --time 8'],
  set: ['0 --mass 2', '0 --torque 0.4 --time 3.5'],
  'set-cart': ['trolley --force 2', 'trolley --velocity 0.5m/s --time 3'],
  events: ['add "{ time: 2, pause: {} }"', 'list', 'cancel 1'],
  'events add': ['"{ time: 2, push: { pendulum: 0, angularVelocity: 1 } }"', '--file events.yaml'],
  'events list': ['--status pending', '--kind push --from-time 2'],
  'events cancel': ['1'],
  state: ['', '--pendulum 0 --json'],
  collisions: ['', '--pendulum 1 --from-time 2'],
  stops: [''],
  'loop-stats': [''],
  instances: [''],
  watch: ['state', 'collisions'],
  'watch state': ['--rate 2', '--pendulum 0 --count 20 --json'],
  'watch collisions': ['', '--after 0 --count 1'],
  checkpoints: ['create before-push', 'list', 'restore before-push'],
  'checkpoints create': ['before-push'],
  'checkpoints list': [''],
  'checkpoints restore': ['before-push'],
  'checkpoints delete': ['before-push'],
  rewind: ['1.5'],
  fork: ['what-if', 'what-if --time 1.5'],
  trajectory: ['--from-time 0 --to-time 1.5 --rate 100 > trajectory.csv'],
  export: ['saved.run'],
  replay: ['saved.run'],
  backup: ['lab.db'],
  'restore-backup': ['lab.db'],
  salvage: [''],
  'check-device': [
    'door',
    'door --port 1884 --ack-timeout 500ms --junit door.xml',
    'door --broker mqtt://127.0.0.1:1883 --prefix bench --json',
  ],
};

const EXIT_CODES = 'Exit codes: 0 done, 1 failed or refused, 2 bad input.';

/** Call it once all commands are there. */
export function addExamples(command: Command, path: string[] = []): void {
  const lines = EXAMPLES[path.join(' ')]?.map((rest) => `  ${['pendulum', ...path, rest].join(' ').trimEnd()}`);
  if (lines) command.addHelpText('after', `\nExamples:\n${lines.join('\n')}`);
  if (path.length === 0) command.addHelpText('after', `\n${EXIT_CODES}`);
  for (const child of command.commands) addExamples(child, [...path, child.name()]);
}
