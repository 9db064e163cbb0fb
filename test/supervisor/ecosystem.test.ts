import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { declareApps } from '../../src/cluster/supervisor/pm2/ecosystem.js';
import { roleOfApp } from '../../src/cluster/supervisor/settings/local-daemons.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { pm2Path, prepareCluster, projectRoot } from '../support/cluster.js';
import { runProgram } from '../support/programs.js';

const appNames = (env) => declareApps(readSettings(env)).map(({ name }) => name);

describe('the ecosystem', () => {
  it('declares the gateway, the broker, the instances and the master under the cluster’s name', () => {
    expect(appNames({ PENDULUM_NAME: 'lab', PENDULUM_INSTANCES: '2' }).join()).to.equal(
      'lab-gateway,lab-broker,lab-0,lab-1,lab-master',
    );
  });

  it('leaves out the broker where another is named, and the instances of other hosts', () => {
    const env = { PENDULUM_MQTT_URL: 'mqtt://localhost', PENDULUM_INSTANCES: 'lab.example:3001,localhost:3001' };
    expect(appNames(env)).to.deep.equal(['pendulum-gateway', 'pendulum-1', 'pendulum-master']);
  });

  it('tells its own apps from those of a cluster with a longer name', () => {
    const roles = ['pendulum-12', 'pendulum-master', 'pendulum-2-master', 'pendulum-2-0', 'web'].map((name) =>
      roleOfApp(readSettings({}), name),
    );
    expect(roles).to.deep.equal(['instance', 'master', undefined, undefined, undefined]);
  });

  it('has a daemon that is still loading end at once on PM2’s message', async () => {
    const { declareApps: declareBuilt } = await import('../../dist/cluster/supervisor/pm2/ecosystem.js');
    const { node_args } = declareBuilt(readSettings({})).find(({ name }) => name === 'pendulum-0');
    const neverLoads = ['--eval', 'setTimeout(() => process.exit(1), 60_000)'];
    const daemon = spawn(process.execPath, [...node_args, ...neverLoads], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    daemon.send('shutdown');
    expect(await once(daemon, 'exit')).to.deep.equal([0, null]);
  });

  describe('under pm2 start', () => {
    let cluster;
    before(async () => (cluster = await prepareCluster()));
    after(() => cluster.stop());

    const pm2Start = (cwd, overrides = {}) =>
      runProgram(process.execPath, [pm2Path, 'start', 'ecosystem.config.js'], {
        cwd,
        env: { ...cluster.env, ...overrides },
      });

    it('says in one line how to build a clone that is not built', async () => {
      const clone = dirname(cluster.env.PM2_HOME);
      for (const file of ['ecosystem.config.js', 'package.json']) {
        copyFileSync(join(projectRoot, file), join(clone, file));
      }
      const { code, stderr } = await pm2Start(clone);
      expect(code).to.equal(1);
      expect(stderr).to.match(/^pendulum-cluster is not built yet: run "npm ci && npm run build" in .*\n$/);
    });

    it('names a bad setting in one line, and starts nothing', async () => {
      const { code, stderr } = await pm2Start(projectRoot, { PENDULUM_PORT: 'abc' });
      expect(code).to.equal(1);
      expect(stderr).to.equal('PENDULUM_PORT is "abc"; it must be a port from 1 to 65535\n');
      expect(await cluster.apps()).to.deep.equal({});
    });
  });
});
