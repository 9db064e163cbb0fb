import { errorFrom, failureIn, type PendulumError } from '../../../core/basics/errors.js';
import type { Briefing, WorkerCommands, WorkerEvents, WorkerLink } from '../worker-messages.js';
import type { RoutedCall } from './routed-call.js';

/**
 * The light worker has every simulation that never holds it up. A heavy one has few, if possible one. The checker has
 * none: it validates the large scenarios that belong to no simulation.
 */
export type Duty = 'light' | 'heavy' | 'checker';

type CallEvents = Pick<WorkerEvents, 'onResponse' | 'onEnd' | 'onBounce'>;

/** The main thread's end of one worker: the calls that it has, and the reports that it owes. */
export class WorkerHandle {
  /** The names of the simulations that it has, or is about to. */
  readonly simulations = new Set<string>();
  /** Since when it has had neither a simulation nor a call. */
  idleSinceMs: number | undefined;
  private onClosed: (() => void) | undefined;
  private readonly link: WorkerLink;
  private readonly calls = new Map<number, { call: RoutedCall; onReturn(isBounced: boolean): void }>();
  private readonly owedReports: { askedAtMs: number; resolve: () => void }[] = [];

  constructor(
    readonly index: number,
    readonly duty: Duty,
    start: (worker: WorkerHandle) => WorkerLink,
  ) {
    this.link = start(this);
  }

  get commands(): WorkerCommands {
    return this.link.commands;
  }

  get callCount(): number {
    return this.calls.size;
  }

  /** Whether a caller may have given it more than it could bear. */
  get hasHeavyCall(): boolean {
    return [...this.calls.values()].some(({ call }) => call.isHeavy);
  }

  /** When the oldest report that has not come was asked for. */
  get silentSinceMs(): number | undefined {
    return this.owedReports.at(0)?.askedAtMs;
  }

  /** `onReturn` is called once the worker no longer has the call, which has then ended unless it is bounced. */
  send(call: RoutedCall, creation: Briefing | undefined, onReturn: (isBounced: boolean) => void): void {
    const { commands } = this;
    const { id, method, simulation, caller, arrivedAtMs } = call.origin;
    const { request, progress } = call;
    this.calls.set(id, { call, onReturn });
    commands.call({ id, method, simulation, caller, arrivedAtMs, request, progress, creation });
    call.setServer({
      pull: (itemCount) => commands.pull(id, itemCount),
      abort: (reason) => commands.abort(id, reason && failureIn(reason)),
    });
  }

  callEvents(): CallEvents {
    return {
      onResponse: (id, response) => {
        const call = this.calls.get(id)?.call;
        if (call?.isStream === false) this.takeBack(id, false);
        call?.deliver(response);
      },
      onEnd: (id, failure) => this.takeBack(id, false)?.end(failure && errorFrom(failure)),
      onBounce: (id, { request, progress, isHeavy }) => {
        const call = this.calls.get(id)?.call;
        if (!call) return;
        Object.assign(call, { request, progress, isHeavy: call.isHeavy || isHeavy });
        if (isHeavy) call.hasAskedToMove = false;
        call.setServer(undefined);
        this.takeBack(id, true);
      },
    };
  }

  /** Resolves once the report has come, or never will. */
  askForReport(purpose: Parameters<WorkerCommands['report']>[0], askedAtMs: number): Promise<void> {
    return new Promise((resolve) => {
      this.owedReports.push({ askedAtMs, resolve });
      this.commands.report(purpose);
    });
  }

  noteReport(): void {
    this.owedReports.shift()?.resolve();
  }

  get isClosing(): boolean {
    return this.onClosed !== undefined;
  }

  /** Has it store its simulations, and ends it. */
  async close(reason: PendulumError): Promise<void> {
    await new Promise<void>((resolve) => {
      this.onClosed = resolve;
      this.commands.close();
    });
    await this.link.terminate();
    this.abandonCalls(reason);
  }

  noteClosed(): void {
    this.onClosed?.();
  }

  /** Nothing more will come from the worker. */
  abandonCalls(error: PendulumError): void {
    for (const { resolve } of this.owedReports.splice(0)) resolve();
    for (const id of [...this.calls.keys()]) this.takeBack(id, false)?.end(error);
  }

  terminate(): Promise<void> {
    return this.link.terminate();
  }

  private takeBack(id: number, isBounced: boolean): RoutedCall | undefined {
    const sent = this.calls.get(id);
    this.calls.delete(id);
    sent?.onReturn(isBounced);
    return sent?.call;
  }
}
