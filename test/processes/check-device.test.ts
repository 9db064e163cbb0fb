// The real command against real device processes. The runs mostly wait, so they all start together.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import mqtt from 'mqtt';
import { makeCertificates } from '../support/certificates.js';
import { projectRoot } from '../support/cluster.js';
import { startMosquitto } from '../support/mosquitto.js';
import { freePorts } from '../support/ports.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { cliPath, scratchCli } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

const EXAMPLE = readFileSync(join(projectRoot, 'examples/device/device.js'), 'utf8');
const TOKEN = 'a-token-for-the-device-check';
/** So that a slow machine cannot fail a test. */
const PATIENTLY = '--ack-timeout 30 --wait 120 --hold 1';
const speaking5 = [['resubscribe: false,', "resubscribe: false, protocolVersion: 5, clean: false, clientId: 'door',"]];
/** The check waits for a wrong deed by the slowest reaction so far, so one slow restart makes it outwait a stall. */
const slowAfterFirstCut = [
  ['let latest;', 'let latest, connectionCount = 0;'],
  ["client.on('connect', () => {", '$& connectionCount++;'],
  ['}, delayMs);', '}, connectionCount === 2 && !command.isStop ? 2500 : delayMs);'],
];

describe('pendulum check-device', () => {
  const cli = scratchCli();
  const devices = [];
  after(() => devices.forEach((device) => device.kill()));

  /** The example, with pieces of its source replaced. */
  function launchDevice(url, { edits = [], prefix = 'pendulum', env = {} } = {}) {
    for (const [piece] of edits) expect(EXAMPLE).to.include(piece);
    const source = edits.reduce((edited, edit) => edited.replace(...edit), EXAMPLE);
    const args = ['--input-type=module', '-e', source, '--', '--broker', url, '--prefix', prefix];
    devices.push(spawn(process.execPath, args, { cwd: projectRoot, env, stdio: 'ignore' }));
  }

  async function checkOwn(flags, { edits, env = {} } = {}) {
    const port = await freePorts();
    launchDevice(`${env.PENDULUM_TLS_CA ? 'mqtts' : 'mqtt'}://127.0.0.1:${port}`, { edits, env });
    const args = [cliPath, 'check-device', 'door', '--port', String(port), ...flags.split(' ')];
    return runProgram(process.execPath, args, { ...cli.options(), env: { ...cli.options().env, ...env } });
  }

  const outcomesOf = ({ stdout }) =>
    JSON.parse(stdout)
      .checks.map(({ outcome }) => outcome[0])
      .join('');

  describe('as the broker', () => {
    let sound, obedient, fragile;
    before(() => {
      sound = checkOwn(`${PATIENTLY} --junit sound.xml`);
      obedient = checkOwn(`${PATIENTLY} --json --junit obedient.xml`, {
        edits: [['else if (!retain)', 'else'], ...slowAfterFirstCut],
      });
      fragile = checkOwn(PATIENTLY, { edits: [['parseJson(payload) ?? {}', 'JSON.parse(payload)']] });
    });

    it('says why it turns an MQTT 5 client away', async () => {
      const port = await freePorts();
      const child = cli.launch(`check-device door --port ${port} --wait 120`);
      let progress = '';
      child.stderr.on('data', (chunk) => (progress += chunk));
      launchDevice(`mqtt://127.0.0.1:${port}`, { edits: speaking5 });
      await waitFor(() => /Turned a client away: it speaks MQTT 5.*Mosquitto/.test(progress), 'the advice').finally(
        () => child.kill('SIGINT'),
      );
      expect(await once(child, 'close')).to.deep.equal([1, null]);
    });

    it('fails a device that never comes', async () => {
      const { code, stdout } = await cli.pendulum(`check-device door --port ${await freePorts()} --wait 100ms`);
      expect(code).to.equal(1);
      expect(stdout).to.include('Nothing connected').and.include('door: 0 passed, 1 failed, 7 not checked.');
    });

    it('exits 2 for bad input, before it waits', async () => {
      const port = `--port ${await freePorts()}`;
      for (const [flags, words] of [
        [`${port} --broker mqtt://127.0.0.1:${await freePorts()}`, 'cannot be used with'],
        ['--broker http://me:secret@127.0.0.1', '--broker must be a URL'],
        [`${port} --prefix lab/#`, 'the start of a topic'],
        [`${port} --junit no/folder.xml`, 'cannot write the file'],
      ]) {
        const { code, stderr } = await cli.pendulum(`check-device door ${flags}`);
        expect(code, flags).to.equal(2);
        expect(stderr).to.include(words).and.not.include('secret');
      }
    });

    it('passes the example device, with TLS and a token too', async function () {
      const certificates = await makeCertificates(this, cli.pathOf(''));
      const secured = await checkOwn(`${PATIENTLY} --json`, { env: { ...certificates, PENDULUM_TOKEN: TOKEN } });
      expect(outcomesOf(secured), secured.stdout).to.equal('pppppppp');
      const { code, stdout } = await sound;
      expect(stdout).to.include('door: 8 passed, 0 failed, 0 not checked.');
      expect(code).to.equal(0);
      expect(cli.read('sound.xml')).to.include('tests="8" failures="0" errors="0" skipped="0"');
    });

    it('fails one that obeys a retained restart', async () => {
      const result = await obedient;
      expect([result.code, outcomesOf(result)]).to.deep.equal([1, 'pppfppfp']);
      expect(cli.read('obedient.xml'))
        .to.include('failures="2"')
        .and.match(/collision\/restart .* \(retained\)/);
    });

    it('fails one that crashes on a malformed message', async () => {
      const { code, stdout } = await fragile;
      expect(code).to.equal(1);
      expect(stdout).to.match(/FAILED +Go on working.*\n.*crashed[^]*-> pendulum\/status STOP[^]*client \d+ left/);
    });
  });

  describe('through Mosquitto', () => {
    let mosquitto, client;
    before(async function () {
      requireProgram(this, 'mosquitto');
      mosquitto = await startMosquitto();
      client = await mqtt.connectAsync(mosquitto.url);
    });
    after(async () => {
      await client?.endAsync();
      await mosquitto?.stop();
    });

    /** Mosquitto hands over what it has retained before a message that is published later. */
    async function retainedUnder(prefix) {
      const heard = [];
      client.on('message', (topic, _payload, { retain }) => heard.push({ topic, retain }));
      await client.subscribeAsync(`${prefix}/#`);
      await client.publishAsync(`${prefix}/end`, 'end');
      await waitFor(() => heard.some(({ topic }) => topic === `${prefix}/end`), 'the end');
      return heard.filter(({ retain }) => retain);
    }

    it('passes an MQTT 5 device with a kept session, as far as it can see, and retains nothing', async () => {
      launchDevice(mosquitto.url, { edits: speaking5, prefix: 'five' });
      const result = await cli.pendulum(
        `check-device door --broker ${mosquitto.url} --prefix five --json ${PATIENTLY}`,
      );
      expect([result.code, outcomesOf(result)], result.stdout).to.deep.equal([0, 'pppnppnn']);
      expect(await retainedUnder('five')).to.deep.equal([]);
    });

    it('retains nothing when interrupted in a stop', async () => {
      await client.subscribeAsync('cut/status');
      const stopping = once(client, 'message');
      const child = cli.launch(`check-device door --broker ${mosquitto.url} --prefix cut`);
      await stopping;
      child.kill('SIGINT');
      const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
      expect([code, stderr.trim().split('\n').at(-1)]).to.deep.equal([1, 'the check was interrupted by SIGINT']);
      expect(await retainedUnder('cut')).to.deep.equal([]);
    });

    it('refuses the prefix of a live master, a port that is taken, and a broker that is not there', async () => {
      await client.publishAsync('live/availability', 'online', { qos: 1, retain: true });
      for (const [flags, words] of [
        [`--broker ${mosquitto.url} --prefix live`, 'a master is using the prefix live'],
        [`--port ${mosquitto.port}`, 'is taken'],
        [`--broker mqtt://me:secret%/#@127.0.0.1:${await freePorts()}`, 'cannot use the broker at mqtt://127.0.0.1'],
      ]) {
        const { code, stderr } = await cli.pendulum(`check-device door ${flags}`);
        expect(code, flags).to.equal(1);
        expect(stderr).to.include(words).and.not.include('secret');
      }
    });
  });
});
