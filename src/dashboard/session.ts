import type { RequestOf, ResponseOf, UnaryMethod, WatchMethod } from '../cluster/coordinator/api-types.js';
import type { Collision, State } from '../core/model/state-types.js';

/** The page's link to the simulation that it shows. Every panel is given this, and knows of no other panel. */
export interface Session {
  /** The latest; undefined until the first has come. */
  readonly state: State | undefined;
  /** The latest thousand of the present timeline, oldest first. */
  readonly collisions: readonly Collision[];
  readonly selectedId: number | undefined;
  readonly isConnected: boolean;
  /** Rises with each change that this page makes to the scene. */
  readonly editCount: number;
  select(id: number): void;
  /** The listener is called after any of the above has changed: up to 30 times a second. */
  onChange(listener: () => void): void;
  /** For the simulation shown, unless the request names another. Rejects with the master's message. */
  call<Method extends UnaryMethod>(method: Method, request: RequestOf<Method>): Promise<ResponseOf<Method>>;
  /** All that a stream with an end, such as GetTrajectory, sends. */
  collect<Method extends WatchMethod>(method: Method, request: RequestOf<Method>): Promise<ResponseOf<Method>[]>;
  /** Shows a failure that belongs to no field. */
  report(error: unknown): void;
}

export type Link = Pick<Session, 'call'>;
