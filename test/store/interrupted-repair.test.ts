import { once } from 'node:events';
import { copyFileSync, readdirSync, watch } from 'node:fs';
import { expect } from 'chai';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { scratchCli } from '../support/scratch-cli.js';
import { virtualCluster } from '../support/virtual-cluster.js';
import { flipBit } from './bare-cluster.js';

describe('Ctrl-C while a new store is built', () => {
  const { launch, pathOf } = scratchCli();

  // It is large enough for the signal to come while the draft is written.
  before(async () => {
    const store = openStore(pathOf('store/pendulum.db'));
    await (await virtualCluster(undefined, { store, instanceCount: 1 })).master.close();
    const filler = { at: { tick: 0, thirds: 0 }, stateHash: 'x'.repeat(1e6) };
    store.commit('default', { entries: Array.from({ length: 20 }, (_, index) => ({ ...filler, serial: 99 + index })) });
    store.close();
    copyFileSync(pathOf('store/pendulum.db'), pathOf('backup.db'));
    flipBit(pathOf('store/pendulum.db'), 0);
  });

  for (const line of ['salvage', 'restore-backup backup.db']) {
    it(`leaves no draft of \`${line}\``, async () => {
      const child = launch(line);
      const watcher = watch(pathOf('store'), (_, name) => {
        if (name !== 'pendulum.db-draft') return;
        watcher.close();
        child.kill('SIGINT');
      });
      const [, signal] = await once(child, 'exit');
      watcher.close();
      expect([signal, readdirSync(pathOf('store')).filter((name) => name.includes('draft'))]).to.eql(['SIGINT', []]);
    });
  }
});
