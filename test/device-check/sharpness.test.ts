import { expect } from 'chai';
import { reportLines } from '../../src/cli/device/report.js';
import { compareMarks } from '../../src/cluster/interlock/messages.js';
import { SOUND, startCheck } from './bench.js';

const comparingBy = (keyOf) => ({
  compare(p, q) {
    const [a, b] = [keyOf(p.stopId), keyOf(q.stopId)];
    return Number(a > b) - Number(a < b) || Number(q.isStopped) - Number(p.isStopped);
  },
});
const crashingOn = (isFatal) => ({
  onMalformed({ payload }) {
    if (isFatal(payload)) this.crash();
  },
});
const resumingAfter = (ms) => ({
  finish(mark) {
    SOUND.finish.call(this, mark);
    this.cancel = this.clock.after(ms, () => this.move(true));
  },
});
const ackingEvery = (ms, marksOf) => ({
  boot() {
    const beat = () => {
      for (const mark of marksOf(this)) this.ack(mark);
      this.clock.after(ms, beat);
    };
    this.connect();
    beat();
  },
});
const on = (hook, act) => ({
  [hook](...given) {
    act(this, ...given);
  },
});
const alsoHearing = (filter) => ({ topics: () => ['pendulum/status', 'pendulum/collision/+', filter] });

/** What it does, how, the checks that it fails, and what the first of them says. The last needs a cut. */
const FAULTY_DEVICES = [
  ['never acks', { ack() {} }, 'acks', /did not ack the stop|No device answered/],
  [
    'drops a packet of 256 bytes',
    on(
      'receive',
      (it, message) => 7 + (message.topic + message.payload).length < 256 && SOUND.receive.call(it, message),
    ),
    'repeats',
    /can have 256 bytes/,
  ],
  [
    'never acks a restart',
    on('ack', (it, mark) => mark.isStopped && SOUND.ack.call(it, mark)),
    'acks',
    /did not ack the restart .* pendulum\/ack\/restarted/,
  ],
  [
    'drops a stop with no collisions',
    on(
      'receive',
      (it, message) =>
        message.payload.includes('emergency') ||
        (message.topic.endsWith('/status') && !message.retain) ||
        SOUND.receive.call(it, message),
    ),
    'acks',
    /An emergency stop has no "collisions"/,
  ],
  ['acks too late', { delayMs: () => 3500 }, 'acks', /after 3\.5 s, and 3 s is allowed/],
  [
    'acks only stops too late',
    { delayMs: ({ isStopped }) => (isStopped ? 3200 : 0) },
    'acks',
    /the stop .* after 3\.2 s/,
  ],
  ['acks under another name', { ackFields: () => ({ participant: 'Door' }) }, 'acks', /name "Door", not "door"/],
  [
    'acks under no name',
    { ackFields: ({ stopId }) => ({ name: 'door', stopId }) },
    'acks',
    /must have "participant": "door"/,
  ],
  [
    'acks with a number for stopId',
    { ackFields: () => ({ participant: 'door', stopId: 4 }) },
    'acks',
    /stopId must be the text/,
  ],
  [
    'acks with the wrong status',
    { ackFields: () => ({ participant: 'door', status: 'ok' }) },
    'acks',
    /status must be "stopped"/,
  ],
  [
    'acks on a wrong topic',
    on('ack', (it, mark) => it.publish('ack/stop', it.ackFields(mark))),
    'acks',
    /came on pendulum\/ack\/stop,/,
  ],
  ['invents a stopId', { ackFields: () => ({ participant: 'door', stopId: '1-1' }) }, 'acks', /with the stopId 1-1/],
  [
    'acks with its first stopId',
    {
      ackFields({ stopId }) {
        return { participant: 'door', stopId: (this.first ??= stopId) };
      },
    },
    'acks',
    /-2 with the stopId \d+-1,/,
  ],
  [
    'acks for an instance too',
    on('ack', (it, mark) => {
      SOUND.ack.call(it, mark);
      it.publish('ack/stopped', { instanceId: 0 });
    }),
    'acks',
    /name "0"/,
    true,
  ],
  [
    'subscribes only once',
    on('onCut', (it) => it.clock.after(100, () => it.broker.connect(it))),
    'acks',
    /subscribe on every connection/,
    true,
  ],
  [
    'takes a new epoch for an old stop',
    { compare: (p, q) => (p.isStopped && p.stopId.endsWith('-1') && p.stopId !== q.stopId ? -1 : compareMarks(p, q)) },
    'acks',
    /epoch first/,
  ],

  ['ignores a repeat', { onRepeat() {} }, 'repeats', /the stop .* but not its repeat/],
  [
    'ignores a repeated restart',
    on('onRepeat', (it, mark) => mark.isStopped && SOUND.onRepeat.call(it, mark)),
    'repeats',
    /the restart .* but not its repeat/,
  ],
  [
    'ignores any stop while stopped',
    on('obey', (it, mark) => (mark.isStopped && it.latest?.isStopped) || SOUND.obey.call(it, mark)),
    'repeats',
    /not its repeat/,
  ],

  [
    'only acks on a timer',
    { ...ackingEvery(500, () => [{ isStopped: true }, { isStopped: false }]), receive() {}, tellState() {} },
    'unasked',
    /never on a timer/,
  ],
  [
    'repeats its last ack on a timer',
    ackingEvery(2000, (it) => (it.isDone ? [it.latest] : [])),
    'unasked',
    /more often than it was sent/,
  ],
  [
    'acks the restart with the stop',
    on('ack', (it, mark) =>
      [mark, { ...mark, isStopped: false }].forEach(
        (one, index) => (mark.isStopped || !index) && SOUND.ack.call(it, one),
      ),
    ),
    'unasked',
    /a restart while none was in force/,
  ],
  [
    "acks other devices' acks",
    {
      ...alsoHearing('pendulum/ack/+'),
      ...on('receive', (it, message) => {
        if (!message.topic.includes('/ack/')) SOUND.receive.call(it, message);
        else if (!message.payload.includes('"door"')) it.ack(it.latest);
      }),
    },
    'unasked',
    /another device's ack/,
  ],
  [
    "obeys another simulation's commands",
    alsoHearing('pendulum/sim/+/collision/+'),
    'unasked staysStopped',
    /another simulation's restart/,
  ],
  [
    "obeys another simulation's stop",
    alsoHearing('pendulum/sim/+/collision/stop'),
    'unasked',
    /another simulation's stop/,
  ],
  [
    'acks an emergency stop itself',
    on('onMalformed', (it, { topic }) => topic.endsWith('/stop') && it.ack({ isStopped: true })),
    'unasked',
    /Only the master obeys/,
  ],

  ['acks any restart', on('onOlder', (it, mark) => it.ack(mark)), 'staleAck', /Keep the highest stopId/],
  [
    'acks any restart, with no stopId',
    { ...on('onOlder', (it, mark) => it.ack(mark)), ackFields: () => ({ participant: 'door' }) },
    'staleAck',
    /Keep the highest/,
  ],
  ['acks a retained restart', on('onRetained', (it, mark) => it.ack(mark)), 'staleAck', /retain flag/, true],
  ['obeys any restart', on('onOlder', (it, mark) => it.begin(mark)), 'staleAck staleMove', /Keep the highest/],
  [
    'obeys a retained restart',
    on('onRetained', (it, mark) => it.obey(mark)),
    'staleAck staleMove',
    /retain flag/,
    true,
  ],
  ['compares stopIds as text', comparingBy(String), 'staleAck staleMove', /not as text/],
  ['ignores the epoch', comparingBy((stopId) => Number(stopId.split('-')[1])), 'staleAck staleMove', /epoch first/],
  ['moves on any restart, silently', on('onOlder', (it) => it.move(true)), 'staleMove', /It moved on the restart/],
  [
    'moves on a retained restart, silently',
    on('onRetained', (it) => it.move(true)),
    'staleMove',
    /moved on a retained/,
    true,
  ],

  ['crashes on broken JSON', crashingOn((payload) => /^\{.*"$/.test(payload)), 'malformed', /crashed/],
  ['crashes on an empty message', crashingOn((payload) => payload === ''), 'malformed', /crashed/],
  ['crashes on null', crashingOn((payload) => payload === 'null'), 'malformed', /crashed/],
  ['crashes on a wrong type', crashingOn((payload) => payload.includes('"stopId":17')), 'malformed', /crashed/],
  ['crashes on bytes that are no text', crashingOn((payload) => payload.includes('\ufffd')), 'malformed', /crashed/],
  ['crashes on a huge message', crashingOn((payload) => payload.length > 100_000), 'malformed', /crashed/],
  [
    'wedges on a malformed stop',
    on('onMalformed', (it, { topic }) => topic.endsWith('/stop') && (it.receive = () => {})),
    'malformed',
    /wedged/,
  ],
  [
    'moves on a malformed restart',
    on('onMalformed', (it, { topic }) => topic.endsWith('/restart') && it.move(true)),
    'malformed',
    /moved during a stop/,
  ],
  [
    'moves on a malformed status',
    on('onMalformed', (it, { topic }) => topic.endsWith('/status') && it.move(true)),
    'malformed',
    /moved during a stop/,
  ],

  [
    'acks before it has stopped',
    on('finish', (it, mark) => {
      it.ack(mark);
      it.clock.after(100, () => it.move(!mark.isStopped));
    }),
    'staysStopped',
    /only then ack/,
  ],
  [
    'acks a repeat while it is still braking',
    on('onRepeat', (it, mark) => it.ack(mark)),
    'staysStopped',
    /repeated meanwhile/,
  ],
  [
    'never stops',
    { move() {}, ...on('ack', (it, mark) => (it.tellState(), SOUND.ack.call(it, mark))) },
    'staysStopped',
    /said that it was moving/,
  ],
  ['says stopped, and creeps on', resumingAfter(20), 'staysStopped', /moved again/],
  ['resumes by itself after 0.8 s', resumingAfter(800), 'staysStopped', /not a timer/],
  ['resumes by itself after 5 s', resumingAfter(5000), 'staysStopped', /not a timer/],

  ['ignores the status', { onStatus() {} }, 'connectsStopped', /retained status said "stopping"/, true],
  [
    'ignores the status, and tells only of changes',
    {
      onStatus() {},
      ...on('connect', (it) => {
        it.broker.connect(it);
        it.broker.subscribe(it, it.topics());
      }),
    },
    'connectsStopped',
    /only for a live command/,
    true,
  ],
  [
    'knows only the phase "stopping"',
    on('onStatus', (it, mark, isRetained, phase) => phase === 'stopping' && SOUND.onStatus.call(it, mark, isRetained)),
    'connectsStopped',
    /said "stopped"/,
    true,
  ],
  [
    'starts whenever it connects',
    on('connect', (it) => {
      it.isMoving = true;
      SOUND.connect.call(it);
    }),
    'connectsStopped',
    /on connecting again/,
    true,
  ],
];

const failuresOf = ({ checks }) => checks.filter(({ outcome }) => outcome === 'failed');

describe('the device check finds a device that', () => {
  for (const [description, traits, ids, words, needsCut] of FAULTY_DEVICES) {
    it(description, async () => {
      for (const isOwn of needsCut ? [true] : [true, false]) {
        const report = await startCheck(traits, { isOwn }).report;
        const [failures, text] = [failuresOf(report), reportLines(report).join('\n')];
        expect(failures.map(({ id }) => id).join(' '), text).to.equal(ids);
        expect(failures[0].reason, text).to.match(words);
        expect(failures[0].messages.map(({ direction }) => direction)).to.include('sent');
        expect(report.passed).to.equal(false);
      }
    });
  }

  for (const [description, traits, words] of [
    ['never comes', null, 'Nothing connected to mqtt://bench'],
    ['uses another prefix', { prefix: 'lab' }, 'did not subscribe to pendulum/collision/stop'],
  ]) {
    it(description, async () => {
      const { checks, seconds } = await startCheck(traits).report;
      expect(checks[0].reason).to.include('No device answered in 30 s').and.include(words);
      expect(checks.map(({ outcome }) => outcome)).to.deep.equal(['failed', ...Array(7).fill('not-checked')]);
      expect(seconds).to.equal(30);
    });
  }

  it('floods it with acks and control characters, and prints a short, plain report', async () => {
    const noise = (it) => it.broker.publish({ topic: 'noise', payload: '\x1b[2J\n' }, it);
    const report = await startCheck({
      ...ackingEvery(20, () => [{}]),
      ack() {
        noise(this);
      },
    }).report;
    const lines = reportLines(report);
    expect(lines).to.have.length.below(70);
    expect(lines.join(' '))
      .to.include('<- noise \\u001b[2J\\u000a')
      .and.match(/\(\d+ left out\)/);
  });
});
