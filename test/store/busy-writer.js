// Opens, writes, deletes and closes without end, and prints each epoch once it is committed.
import { writeSync } from 'node:fs';
import { openStore } from '../../dist/cluster/store/sqlite-store.js';

writeSync(1, '0\n');
for (;;) {
  const store = openStore(process.argv[2]);
  for (let round = 0; round < 3; round++) {
    const epoch = store.epoch() + 1;
    const entries = [{ serial: epoch, at: { tick: epoch, thirds: 0 }, stateHash: 'x'.repeat(80_000) }];
    store.saveEpoch(epoch);
    writeSync(1, `${epoch}\n`);
    store.commit('busy', { head: {}, entries });
  }
  store.delete('busy');
  store.close();
}
