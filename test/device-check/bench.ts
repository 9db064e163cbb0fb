// A broker and a device on the virtual clock. The device is sound, until a test overrides one of its methods.
import { checkDevice } from '../../src/rig/device-check/check-device.js';
import { matchesFilter } from '../../src/cluster/in-memory/broker.js';
import { compareMarks } from '../../src/cluster/interlock/messages.js';
import { VirtualClock } from '../support/virtual-clock.js';

export class VirtualBroker {
  url = 'mqtt://bench';
  retained = new Map();
  published = [];
  devices = new Set();
  connectionCount = 0;
  filters = [];
  listener;
  cutOff;

  constructor(
    readonly clock,
    readonly isOwn,
  ) {
    if (!isOwn) return;
    this.cutOff = async (messages) => {
      for (const device of [...this.devices]) {
        this.drop(device);
        device.onCut();
      }
      for (const message of messages) this.publish(message);
    };
  }

  async open(filters, listener) {
    Object.assign(this, { filters, listener });
    for (const message of this.retained.values()) this.tellCheck(message);
  }

  async close() {
    this.listener = undefined;
  }

  publish(message, sender?) {
    const plain = { ...message, payload: Buffer.from(message.payload).toString(), connection: sender?.connection };
    if (!sender) this.published.push(plain);
    if (plain.retain) this.retained.set(plain.topic, plain);
    for (const device of this.devices) this.deliver(device, { ...plain, retain: false });
    if (sender || !this.isOwn) this.tellCheck({ ...plain, retain: false });
  }

  connect(device) {
    Object.assign(device, { connection: ++this.connectionCount, filters: [] });
    this.devices.add(device);
    this.report({ kind: 'connected', connection: device.connection });
  }

  subscribe(device, filters) {
    device.filters = filters;
    this.report({ kind: 'subscribed', connection: device.connection, filters });
    for (const message of this.retained.values()) this.deliver(device, message);
  }

  drop(device) {
    if (this.devices.delete(device)) this.report({ kind: 'left', connection: device.connection });
  }

  report(event) {
    if (this.isOwn) this.listener?.onClient(event);
  }

  tellCheck(message) {
    if (!this.isOwn && !this.filters.some((filter) => matchesFilter(filter, message.topic))) return;
    const connection = this.isOwn ? message.connection : undefined;
    this.clock.after(1, () => this.listener?.onMessage({ ...message, connection }));
  }

  deliver(device, message) {
    if (device.filters.some((filter) => matchesFilter(filter, message.topic)))
      this.clock.after(1, () => this.devices.has(device) && device.receive(message));
  }
}

export const SOUND = {
  name: 'door',
  prefix: 'pendulum',
  startMs: 10,
  reconnectMs: 1000,
  isMoving: true,
  delayMs: () => 200,
  compare: compareMarks,
  topics() {
    return ['status', 'collision/+'].map((end) => `${this.prefix}/${end}`);
  },
  boot() {
    this.connect();
  },
  connect() {
    this.broker.connect(this);
    this.tellState();
    this.broker.subscribe(this, this.topics());
  },
  onCut() {
    this.clock.after(this.reconnectMs, () => this.connect());
  },
  crash() {
    this.broker.drop(this);
  },
  publish(end, fields) {
    const message = { topic: `${this.prefix}/${end}`, payload: JSON.stringify(fields), retain: false };
    if (this.broker.devices.has(this)) this.broker.publish(message, this);
  },
  tellState() {
    this.publish(`device/${this.name}/state`, { moving: this.isMoving });
  },
  move(isMoving) {
    if (isMoving === this.isMoving) return;
    this.isMoving = isMoving;
    this.tellState();
  },
  ackFields({ stopId }) {
    return { participant: this.name, stopId };
  },
  ack(mark) {
    this.publish(mark.isStopped ? 'ack/stopped' : 'ack/restarted', this.ackFields(mark));
  },
  receive(message) {
    const { topic, payload, retain } = message;
    let fields;
    try {
      fields = JSON.parse(payload);
    } catch {
      return this.onMalformed(message);
    }
    const { stopId, phase } = fields ?? {};
    if (typeof stopId !== 'string' || !/^\d+-\d+$/.test(stopId)) return this.onMalformed(message);
    if (topic.endsWith('/status')) return this.onStatus({ stopId, isStopped: phase.startsWith('stop') }, retain, phase);
    const mark = { stopId, isStopped: /stop(ped)?$/.test(topic) };
    return retain ? this.onRetained(mark) : this.obey(mark);
  },
  onMalformed() {},
  onRetained() {},
  onOlder() {},
  onStatus(mark, isRetained) {
    if (isRetained || !this.latest || this.compare(mark, this.latest) > 0) this.obey(mark);
  },
  onRepeat(mark) {
    if (this.isDone) this.ack(mark);
  },
  obey(mark) {
    const order = this.latest ? this.compare(mark, this.latest) : 1;
    if (order < 0) return this.onOlder(mark);
    if (order === 0) return this.onRepeat(mark);
    this.latest = mark;
    this.begin(mark);
  },
  begin(mark) {
    this.isDone = false;
    this.cancel?.();
    this.cancel = this.clock.after(this.delayMs(mark), () => {
      this.isDone = true;
      this.finish(mark);
    });
  },
  finish(mark) {
    this.move(!mark.isStopped);
    this.ack(mark);
  },
};

/** `traits` replace those of the sound device; with null, there is no device. */
export function startCheck(traits, { isOwn = true, prepare = () => {}, ...options } = {}) {
  const clock = new VirtualClock();
  const broker = new VirtualBroker(clock, isOwn);
  const device = { ...SOUND, ...traits, clock, broker };
  const interruption = new AbortController();
  if (traits) clock.after(device.startMs, () => device.boot());
  prepare(broker);
  const checking = checkDevice(
    { name: 'door', prefix: 'pendulum', ackTimeoutMs: 3000, holdMs: 5000, waitMs: 30_000, ...options },
    { broker, clock, signal: interruption.signal, onProgress: () => {} },
  );
  return { clock, broker, device, interruption, report: clock.resultOf(checking, 600_000) };
}
