import { FairShare } from '../../common/per-caller-quota.js';
import type { RoutedCall } from './routed-call.js';

/** A smaller request is let in uncounted, since the number of calls is limited too. */
export const LARGE_REQUEST_BYTES = 16 * 2 ** 10;

const alreadyOpen = (what: string) => (most: number) => `${most} ${what} are already open, which is the most allowed`;

/** Shares out, between tokens, what a call takes for as long as it is open. */
export class Admission {
  readonly streams = {
    watchers: new FairShare('watchers', alreadyOpen('watches')),
    pastReaders: new FairShare('pastReaders', alreadyOpen('trajectories and exports')),
    controllers: new FairShare('controllers', alreadyOpen('Control streams')),
  };

  private readonly requestBytes = new FairShare(
    'heldRequestBytes',
    (most) => `the requests that await an answer have ${most} bytes, which is the most allowed; try again later`,
  );

  /** Throws if there is no room for it. */
  admit(call: RoutedCall, requestBytes: number): void {
    const { caller, traits } = call.origin;
    const claim = (share: FairShare, weight: number): void =>
      call.onEnd(share.claim(caller, { weight, evict: (reason) => call.cut(reason) }));
    // The master opens those for MQTT itself, one for a simulation.
    if (traits.stream && traits.stream !== 'mqtt') claim(this.streams[traits.stream], 1);
    if (requestBytes >= LARGE_REQUEST_BYTES) claim(this.requestBytes, requestBytes);
  }
}
