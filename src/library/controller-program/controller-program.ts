// A controller that is another program, for one run: a sample goes to it as a line, and a command comes back as one.
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { badInput, PendulumError, refusal } from '../../core/basics/errors.js';
import type { LoopSample, LoopSettings } from '../../core/model/control-loop-types.js';
import type { ClosingController } from '../../lab/runs/command-sources.js';
import { commandIn, lineOf, objectIn, ONLY_COMMANDS, quoted } from '../../lab/runs/controller-lines.js';
import { isBlockedOnInput } from './blocked-on-input.js';
import { LineReader, type Reading } from './line-reader.js';
import { type Exit, ProcessGroup } from './process-group.js';

const DEFAULT_WAIT_SECONDS = 30;
/** To end by itself, once its input is closed. */
const GRACE_SECONDS = 3;
const LOOK_MS = 250;
/** One look may fall between two threads' turns. */
const LOOKS_TO_BE_SURE = 4;
const SHELL_FAILURES: Partial<Record<number, string>> = { 126: 'it is not executable', 127: 'it was not found' };

export interface ProgramOptions {
  /** s, for each answer. The first includes the program's start. */
  wait?: number;
  signal?: AbortSignal;
}

/** Throws a fault that every run would meet, such as a missing program, even if `run` has caught it. */
export async function withControllerProgram<Result>(
  command: string,
  { wait = DEFAULT_WAIT_SECONDS, signal }: ProgramOptions,
  run: (controller: ClosingController) => Promise<Result>,
): Promise<Result> {
  if (command.trim() === '' || command.includes('\0'))
    throw badInput(`--controller is ${quoted(command)}; it must be a command, such as "python3 controller.py"`);
  signal?.throwIfAborted();
  // Started at the first sample, so not for a run that is refused.
  let program = undefined as ControllerProgram | undefined;
  const answer = (sample: LoopSample) => {
    signal?.throwIfAborted();
    return (program ??= new ControllerProgram(command, wait)).answer(sample);
  };
  const close = async (settings: LoopSettings) => [...warningsOfLag(settings), ...((await program?.close()) ?? [])];
  const end = () => void program?.group.end();
  signal?.addEventListener('abort', end);
  try {
    const result = await run(Object.assign(answer, { close }));
    if (program?.lastingFault) throw program.lastingFault;
    return result;
  } finally {
    signal?.removeEventListener('abort', end);
    await program?.group.end();
    // Whatever the program was blamed for then was our doing.
    signal?.throwIfAborted();
  }
}

function warningsOfLag({ lockstep, rate }: LoopSettings): string[] {
  if (lockstep) return [];
  return [
    `control.lockstep is not set, so each command acted a sample (1/${rate} s) late, as in real time; with control: { rate: ${rate}, lockstep: true } it acts at once`,
  ];
}

/** Counted in looks, since after a stall of this process one long timer would fire before the news is read. */
async function withinGrace<Seen>(look: () => Promise<Seen>, nothing: Seen): Promise<Seen> {
  for (let leftMs = 1000 * GRACE_SECONDS; leftMs > 0; leftMs -= LOOK_MS) {
    const seen = await look();
    if (seen !== nothing) return seen;
  }
  return nothing;
}

class ControllerProgram {
  readonly group: ProcessGroup;
  lastingFault: PendulumError | undefined;
  private readonly lines: LineReader;

  constructor(
    private readonly command: string,
    private readonly waitSeconds: number,
  ) {
    this.group = new ProcessGroup(command);
    this.lines = new LineReader(this.group.leader.stdout);
  }

  async answer(sample: LoopSample) {
    this.group.leader.stdin.write(lineOf(sample));
    const reading = await this.nextLine();
    if (reading === 'ended') throw this.faultOfEnd(sample.sample, await this.exitWithinGrace());
    if (reading === 'silent') throw await this.faultOfSilence(sample.sample);
    return commandIn(reading.line, sample.sample);
  }

  /** A line that is left over means that commands which name no sample may have been taken for the wrong ones. */
  async close(): Promise<string[]> {
    this.group.leader.stdin.end();
    const [reading, exit] = await Promise.all([this.lineWithinGrace(), this.exitWithinGrace()]);
    if (typeof reading === 'object')
      throw refusal(`the controller printed an extra line, ${quoted(reading.line)}; ${ONLY_COMMANDS}`);
    if (!exit) return [`the controller was killed, since it had not ended ${GRACE_SECONDS} s after its input did`];
    return 'code' in exit && exit.code === 0 ? [] : [`the controller ${describe(exit)} after its last answer`];
  }

  /** Time is counted in looks, so that none passes while this process is suspended. */
  private async nextLine(): Promise<Reading> {
    let blockedCount = 0;
    for (let leftMs = 1000 * this.waitSeconds; leftMs > 0 && blockedCount < LOOKS_TO_BE_SURE; leftMs -= LOOK_MS) {
      const reading = await this.lines.next(Math.min(LOOK_MS, leftMs));
      if (reading !== 'silent') return reading;
      blockedCount = isBlockedOnInput(this.group.leader.pid) ? blockedCount + 1 : 0;
    }
    return 'silent';
  }

  private lineWithinGrace(): Promise<Reading> {
    return withinGrace(() => this.lines.next(LOOK_MS), 'silent');
  }

  private exitWithinGrace(): Promise<Exit | undefined> {
    return withinGrace(() => Promise.race([this.group.exit, delay(LOOK_MS, undefined, { ref: false })]), undefined);
  }

  private faultOfEnd(sample: number, exit: Exit | undefined): PendulumError {
    if (!exit) return refusal(`the controller closed its standard output before it answered sample ${sample}`);
    const hindrance = 'error' in exit ? exit.error.message : sample === 0 && SHELL_FAILURES[exit.code ?? 0];
    if (hindrance)
      return (this.lastingFault = badInput(`the controller ${quoted(this.command)} cannot be started: ${hindrance}`));
    const advice = 'code' in exit && exit.code === 0 ? '; it must answer every line until its input ends' : '';
    return refusal(`the controller died before it answered sample ${sample}: it ${describe(exit)}${advice}`);
  }

  /** The end of its input makes a program that is only waiting for more finish, and so empty its buffers. */
  private async faultOfSilence(sample: number): Promise<PendulumError> {
    const fault = (message: string) => new PendulumError('DEADLINE_EXCEEDED', `the controller ${message}`);
    const { unfinishedLine } = this.lines;
    if (objectIn(unfinishedLine))
      return (this.lastingFault = fault(`did not end its answer to sample ${sample} with a newline`));
    if (unfinishedLine !== '')
      return fault(`printed ${quoted(unfinishedLine)} and no more, in place of a command for sample ${sample}`);
    const wasReading = isBlockedOnInput(this.group.leader.pid);
    const longer = 'if it is only slow, give a longer --wait';
    // A slow answer would pass for one that the end of the input has brought out.
    const late = wasReading ? 'silent' : await this.lines.next(LOOK_MS);
    if (typeof late === 'object')
      return fault(`took more than ${this.waitSeconds} s to answer sample ${sample}; give a longer --wait`);
    this.group.leader.stdin.end();
    const reading = await this.lineWithinGrace();
    if (reading === 'silent')
      return fault(`hangs: it did not answer sample ${sample} within ${this.waitSeconds} s; ${longer}`);
    if (reading === 'ended')
      return fault(
        wasReading
          ? `read sample ${sample} and printed no answer; ${ONLY_COMMANDS}`
          : `printed no answer to sample ${sample} within ${this.waitSeconds} s, and ended when its input did; ${longer}`,
      );
    const flush = 'flush standard output after each line, as with print(…, flush=True) in Python';
    const when = `its answer to sample ${sample} came only once its input was closed`;
    if (wasReading) return (this.lastingFault = fault(`did not flush: ${when}; ${flush}`));
    const doubt = fault(`did not flush, it seems: ${when}, after ${this.waitSeconds} s; ${flush}, or ${longer}`);
    return sample === 0 ? (this.lastingFault = doubt) : doubt;
  }
}

/** Whether a run's failure or warning is that a signal ended its controller. */
export const tellsOfSignal = (message: string): boolean => /\bwas killed by SIG/.test(message);

function describe(exit: Exit): string {
  if ('error' in exit) return `failed (${exit.error.message})`;
  // A shell reports its child's signal so.
  const signal = exit.signal ?? Object.entries(constants.signals).find(([, each]) => each + 128 === exit.code)?.[0];
  return signal ? `was killed by ${signal}` : `exited with code ${String(exit.code)}`;
}
