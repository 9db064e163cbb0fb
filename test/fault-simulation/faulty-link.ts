import { routeNamed } from './network.js';

const REDIAL_MS = 100;

// As on a wire, neither end sees the other's arrays.
const copyOfRequest = ({ hello, orders, forget }) => ({
  hello: hello && { ...hello },
  orders: orders.map((order) => ({ ...order, updates: order.updates.slice() })),
  forget: [...forget],
});
const copyOfResponse = ({ welcome, answers }) => ({
  welcome: welcome && { ...welcome },
  answers: answers.map((answer) => ({ ...answer, flights: answer.flights.slice() })),
});

/** A master's stream to an instance. Requests on their way still arrive after the stream, or the master, has gone. */
export class FaultyLink {
  private listener;
  private stream;
  private cancelDial;
  private readonly outward;
  private readonly homeward;

  constructor(
    readonly address,
    private readonly network,
    private readonly masterProcess,
    private readonly presentInstance,
  ) {
    this.outward = routeNamed(`flight orders to ${address}`);
    this.homeward = routeNamed(`flights from ${address}`);
  }

  open(listener) {
    this.listener = listener;
    this.dial(this.network.delayMs());
  }

  send(request) {
    const { stream, network, masterProcess } = this;
    if (!stream || !masterProcess.isAlive) return;
    const sent = copyOfRequest(request);
    const answer = () => {
      const response = copyOfResponse(stream.answer(copyOfRequest(sent)));
      network.carry(this.homeward, () =>
        masterProcess.run(() => this.stream === stream && this.listener.onResponse(copyOfResponse(response))),
      );
    };
    network.carry(this.outward, () => stream.process.run(answer));
  }

  reopen() {
    this.stream = undefined;
    this.dial(REDIAL_MS);
  }

  /** Returns whether there was a stream to break. */
  break(stream = this.stream) {
    this.masterProcess.after(this.network.delayMs(), () => {
      if (!stream || this.stream !== stream) return;
      this.reopen();
      this.listener.onClose('the connection dropped');
    });
    return stream !== undefined;
  }

  private dial(delayMs) {
    this.cancelDial?.();
    this.cancelDial = this.masterProcess.after(delayMs, () => {
      const { process, node } = this.presentInstance();
      if (!process.isRunning) {
        this.dial(REDIAL_MS);
        return;
      }
      const stream = (this.stream = { process, answer: node.connect() });
      process.onExit(() => this.break(stream));
      this.listener.onOpen();
    });
  }
}
