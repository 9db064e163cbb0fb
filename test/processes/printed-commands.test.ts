// Every command that the product prints is run as printed. They are collected, so a new one is run too.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { prepareCluster, projectRoot } from '../support/cluster.js';
import { startMosquitto } from '../support/mosquitto.js';
import { freePorts } from '../support/ports.js';
import {
  commandsIn,
  commandsInExampleFiles,
  commandsInMessages,
  helpExamples,
  isInstanceOf,
} from '../support/printed-commands.js';
import { requireProgram } from '../support/programs.js';
import { terminalFor, untilOf } from '../support/terminal.js';

const TOKEN = 'a-token-for-the-help-examples';

describe('the commands in the help, in example files and in messages', () => {
  const lines = [...helpExamples(), ...commandsInExampleFiles()];
  const needsNoCluster = (line) => /^pendulum (serve|drill|down|restore-backup|salvage|check-device)\b/.test(line);
  const commandOf = (line) => line.split(' ')[1];
  // Each command's first example has a process, which must end by itself. So have those with PM2, a watch or a pipe.
  const needsProcess = (line) =>
    line === lines.find((other) => commandOf(other) === commandOf(line)) ||
    !/^pendulum (?!up|status|logs|watch)[^<>|&;]*$/.test(line);
  let cluster, terminal, master, starter;
  const pathOf = (name) => join(terminal.cwd, name);

  before(async () => {
    cluster = await prepareCluster({ PENDULUM_INSTANCES: '1', PENDULUM_TOKEN: TOKEN });
    terminal = terminalFor(cluster);
    master = connectMaster(cluster.masterAddress, { token: TOKEN });
    starter = await terminal.run('pendulum init -');
    writeFileSync(pathOf('endless.yaml'), 'maxTime: 0\npendulums: [{ angle: 1 }]');
    cpSync(join(projectRoot, 'examples/rotary-pendulum.yaml'), pathOf('rotary-pendulum.yaml'));
    cpSync(join(projectRoot, 'examples/lab'), terminal.cwd, { recursive: true });
    writeFileSync(pathOf('events.yaml'), '- { time: 5, pause: {} }');
    await terminal.run('pendulum up');
    await prepareFor('');
    await terminal.run('pendulum export saved.run');
  });
  after(() => {
    master?.close();
    return cluster?.stop();
  });

  /** The scenario of `init`, with all that an example names, unless the example is to make that. */
  async function prepareFor(line) {
    const { scenario } = parseScenario(starter);
    for (const { simulation, stopId } of (await master.call('ListSimulations', {})).holds) {
      await master.call('Release', { simulation, stopId });
      await master.call('Resume', { simulation });
    }
    for (const { simulation } of (await master.call('ListSimulations', {})).simulations) {
      if (simulation !== 'default') await master.call('DeleteSimulation', { simulation });
    }
    if (!line.includes('simulations create')) {
      await master.call('CreateSimulation', { simulation: 'lab', scenario });
      if (!line.includes('tokens create'))
        await master.call('CreateToken', { simulation: 'lab', name: 'bench', access: 'read' });
    }
    for (const { name } of (await master.call('ListCheckpoints', {})).checkpoints) {
      if (name) await master.call('DeleteCheckpoint', { name });
    }
    await master.call('Stop', {});
    // A watch needs a run that goes on.
    const isWatch = line.includes(' watch ');
    await master.call('LoadScenario', { scenario: isWatch ? { ...scenario, maxTime: 0 } : scenario });
    if (/^pendulum (start|load|configure|remove)\b/.test(line)) return;
    await master.call('Start', { manual: !isWatch });
    if (isWatch) return;
    await master.call('AddEvents', { events: [{ time: 9, push: { pendulum: 0, angularVelocity: 1 } }] });
    if (line.includes('trolley')) await master.call('AddEvents', { events: [{ addCart: { id: 'trolley', mass: 1 } }] });
    if (line.includes(' gain '))
      await master.call('UpdateScenario', {
        parameters: { gain: 0.002 },
        forces: [{ id: 'brake', pendulum: 0, torque: '-gain * angularVelocity' }],
      });
    if (line.includes('spring-0')) {
      const addSpring = { id: 'spring-0', pendulum: 0, anchor: { x: -50, y: 0 }, stiffness: 1, restLength: 50 };
      await master.call('AddEvents', { events: [{ addSpring }] });
    }
    await master.call('AdvanceTime', { seconds: 2 });
    if (!line.includes('checkpoints create')) await master.call('CreateCheckpoint', { name: 'before-push' });
  }

  for (const line of lines.filter((line) => !needsNoCluster(line))) {
    it(line, async () => {
      if (line === 'pendulum init') rmSync(pathOf('scenario.yaml'), { force: true });
      else writeFileSync(pathOf('scenario.yaml'), starter);
      await prepareFor(line);
      const simulation = line.endsWith(' lab') ? 'lab' : 'default';
      const { hold } = line.startsWith('pendulum release') ? await master.call('EmergencyStop', { simulation }) : {};
      const local = hold ? line.replace('3-7', hold.stopId) : line;
      const output = await (needsProcess(line) ? terminal.run(local, untilOf(line)) : terminal.runLoaded(local));
      expect(output).not.to.include('Warning:');
      for (const [, name] of line.matchAll(/(?:--figure|--csv|--save|>) (\S+)/g))
        expect(readFileSync(pathOf(name), 'utf8'), name).not.to.equal('');
    });
  }

  for (const [name, word] of [
    ['first.yaml', 'first.yaml'],
    ['my lab.yaml', '"my lab.yaml"'],
    ["it's $5.json", `'it'\\''s $5.json'`],
    ['-dash.yaml', './-dash.yaml'],
  ]) {
    it(`the one that init suggests for ${name}`, async () => {
      const suggestions = commandsIn(await terminal.run(`pendulum init -- "${name.replace('$', '\\$')}"`));
      expect(suggestions).to.deep.equal([`pendulum run ${word}`]);
      expect(await terminal.run(suggestions[0])).to.include('2 expectations passed');
    });
  }

  // `down` is the first of them, and frees the ports for `serve`.
  for (const line of lines.filter(needsNoCluster)) {
    it(line, async function () {
      const mosquitto = line.includes('--broker') && requireProgram(this, 'mosquitto') && (await startMosquitto());
      const port = mosquitto ? mosquitto.port : await freePorts();
      const local = line.replace(/(?<=--(health-)?port |mqtt:\/\/127\.0\.0\.1:)\d+/, String(port));
      await terminal.run(local, untilOf(line)).finally(() => mosquitto && mosquitto.stop());
    });
  }

  it('a message names only commands that are among those', () => {
    // The first is run from its output above, the second by `npm run test:install`, and `check:docs` does the third's work.
    const isRunElsewhere = ({ path, command }) =>
      path.endsWith('quick-start.ts') || ['npm ci && npm run build', 'npm run docs'].includes(command);
    const mentions = commandsInMessages().filter((mention) => !isRunElsewhere(mention));
    expect(mentions.map(({ command }) => command)).to.include.members(['pendulum up', 'pendulum run --server']);
    const untried = mentions.filter(({ command }) => !lines.some((line) => isInstanceOf(command, line)));
    expect(untried, 'commands with no example in src/cli/help-examples.ts').to.deep.equal([]);
  });
});
