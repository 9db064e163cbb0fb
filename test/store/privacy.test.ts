import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import { SlotFile } from '../../src/cluster/store/preallocated-notes.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { openToOthersIn } from '../support/file-modes.js';
import { freePorts } from '../support/ports.js';
import { runLoadedCli } from '../support/loaded-cli.js';
import { scratchCli } from '../support/scratch-cli.js';

describe('whatever the umask, other users cannot read', () => {
  const cli = scratchCli();
  let umask;
  before(() => (umask = process.umask(0)));
  after(() => process.umask(umask));

  it('a store, its WAL and the kept stops', async () => {
    const store = openStore(cli.pathOf('store/pendulum.db'));
    store.saveEpoch(1);
    await new SlotFile(cli.pathOf('stops/pendulum.broker'), console).close();
    const [files, open] = [readdirSync(cli.pathOf('store')), openToOthersIn(cli.pathOf(''))];
    store.close();
    expect(files).to.include('pendulum.db-wal');
    expect(open).to.deep.equal([]);
  });

  it('a backup, and a store that is restored from it', async () => {
    const { cwd, env } = cli.options();
    const options = { cwd, env: { ...env, PENDULUM_PORT: String(await freePorts()) } };
    for (const command of ['backup', 'restore-backup']) expectSuccess(await runLoadedCli([command, 'a.db'], options));
    expect(openToOthersIn(cwd)).to.deep.equal([]);
  });
});
