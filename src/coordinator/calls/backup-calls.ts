import type { Store } from '../history/store-port.js';
import { defineCall } from './call.js';

/** A piece is read only once the one before has been sent, so everything else goes on in between. */
async function* piecesOf(store: Store): AsyncIterable<{ data: Uint8Array }> {
  for (const data of store.backup()) yield await Promise.resolve({ data });
}

export const BACKUP_STREAMS = {
  Backup: defineCall({}, (_, { services }) => piecesOf(services.store)),
};
