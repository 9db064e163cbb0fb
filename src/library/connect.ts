import { connectMaster, type MasterClient } from '../client/master-client.js';
import type { Credentials } from '../model/access.js';

/** A client of the master at `host:port`. It connects at the first call, and again after an outage. */
export function connect(address: string, { token, tls }: Credentials = {}): MasterClient {
  return connectMaster(address, { token, tls });
}
