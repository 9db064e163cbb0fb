import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import express from 'express';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { answerFailure } from '../../src/cluster/daemons/gateway/http-errors.js';
import { genericRoutes } from '../../src/cluster/daemons/gateway/rpc-as-json-routes.js';
import { jsonBody } from '../../src/cluster/daemons/gateway/json-body.js';
import { simulationRoutes } from '../../src/cluster/daemons/gateway/simulation-routes.js';
import { connect, readScenarioFile, runScenario, Simulation } from '../../src/library/index.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { projectRoot } from '../support/cluster.js';
import { runProgram } from '../support/programs.js';
import { rejectionOf, serveMaster, silentLogger } from '../support/rpc-server.js';

const doubtedIn = ({ warnings }) => warnings.map((warning) => /(\S+) is \S+, which looks like/.exec(warning)?.[1]);

describe('every way in', () => {
  let coordinator, served, gateway, directory;

  before(async () => {
    coordinator = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
    served = await serveMaster(coordinator);
    const app = express().use(jsonBody(2 ** 16), simulationRoutes(served.client));
    app.use('/api', genericRoutes(served.client)).use(answerFailure(silentLogger));
    await once((gateway = app.listen(0, '127.0.0.1')), 'listening');
    directory = mkdtempSync(join(tmpdir(), 'ways-in-'));
  });
  after(async () => {
    gateway.close().closeAllConnections();
    await served.close();
    coordinator.close();
    rmSync(directory, { recursive: true });
  });

  const post = async (path, body) =>
    (
      await fetch(`http://127.0.0.1:${gateway.address().port}${path}`, { method: 'POST', body: JSON.stringify(body) })
    ).json();
  const fileWith = (text) => {
    writeFileSync(join(directory, 'scene.yaml'), text);
    return join(directory, 'scene.yaml');
  };
  const HALF_WRITTEN = 'maxTime: 0.1\npendulums: [{ length: 3 cm, angle: 45, gravity: 500 m/s² }]';

  it('warns of plain numbers that look like another unit, over gRPC and REST', async () => {
    const { client } = served;
    const scenario = {
      defaults: { length: 2 },
      pendulums: [{ angle: 45 }],
      events: [{ time: 1, push: { pendulum: 0, angle: 30 } }],
    };
    for (const method of ['LoadScenario', 'Validate']) {
      expect(doubtedIn(await client.call(method, { scenario }))).to.have.members([
        'defaults.length',
        'pendulums[0].angle',
        'events[0].push.angle',
      ]);
    }
    expect((await client.call('Validate', {})).warnings).to.eql([]);
    expect((await post('/configure/0', { length: 1.2, angle: 45 })).warnings).to.have.members([
      'pendulum.length is 1.2, which looks like metres, but is read as cm; 1.2 m is 120 cm',
      'pendulum.angle is 45, which looks like degrees, but is read as rad; 45 deg is 0.785398163397 rad',
    ]);
    const events = [{ set: { pendulum: 0, length: 1 } }];
    expect(doubtedIn(await client.call('AddEvents', { events }))).to.eql(['events[0].set.length']);
    expect(doubtedIn(await client.call('Reset', { pendulums: [{ id: 0, angle: 90 }] }))).to.eql(['pendulums[0].angle']);
  });

  it('warns in the library, but not of a unit that a file wrote out', async () => {
    const scenario = await readScenarioFile(fileWith(HALF_WRITTEN));
    const client = connect(served.address);
    const loaded = await client.call('LoadScenario', { scenario }).finally(() => client.close());
    const simulation = new Simulation(scenario);
    for (const result of [loaded, await runScenario(scenario), simulation.state()])
      expect(doubtedIn(result)).to.eql(['pendulums[0].angle']);
    simulation.addEvents([{ set: { pendulum: 0, gravity: 981 } }]);
    expect(doubtedIn(simulation.state())).to.eql(['pendulums[0].angle', 'events[0].set.gravity']);
  });

  it('warns once on the command line, and only of the value with no unit', async () => {
    const file = fileWith(HALF_WRITTEN);
    const fields = ['--length', '3cm', '--angle', '45', '--gravity', '500m/s2'];
    for (const args of [
      ['load', file],
      ['run', file],
      ['validate', file],
      ['configure', '0', ...fields],
      ['set', '0', ...fields],
      ['reset', '--angle', '0=45'],
    ]) {
      const command = [join(projectRoot, 'dist/cli/main.js'), ...args, '--server', served.address];
      const env = { ...process.env, PENDULUM_HOME: directory };
      const { stdout, stderr } = await runProgram(process.execPath, command, { env });
      expect((stdout + stderr).match(/looks like \w+/g), args[0] + stderr).to.eql(['looks like degrees']);
    }
  });

  it('refuses a set of no vertices and nothing else, with the way to a round bob', async () => {
    const events = [{ time: 1, set: { pendulum: 0, vertices: [] } }];
    const reason = /events\[0\]\.set changes nothing; .* for a round bob/;
    expect((await rejectionOf(served.client.call('AddEvents', { events }))).message).to.match(reason);
    expect((await post('/api/AddEvents', { events })).error).to.match(reason);
    expect(() => new Simulation({}).addEvents(events)).to.throw(reason);
    expect(() => parseScenario(JSON.stringify({ events }))).to.throw(reason);
  });
});
