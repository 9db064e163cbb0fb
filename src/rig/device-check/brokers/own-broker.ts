// The check's own broker. It treats a device as the embedded one does, and tells who comes and goes.
import type { Aedes, Client } from 'aedes';
import { createLoneBroker } from '../../../cluster/daemons/broker/aedes-fixes.js';
import { serverFor } from '../../../cluster/daemons/broker/tcp-server.js';
import { refusal } from '../../../core/basics/errors.js';
import { isSameToken } from '../../../cluster/rpc/bearer-tokens.js';
import { addressOf } from '../../../cluster/supervisor/settings/addresses.js';
import { closerOf, tryListen } from '../../../cluster/supervisor/process/listen.js';
import type { Secrets } from '../../../cluster/supervisor/settings/secrets.js';
import type { BrokerListener, CheckBroker, Outgoing } from '../io-interfaces.js';

const NOT_AUTHORIZED = 5;
const MQTT_5_ADVICE =
  'it speaks MQTT 5, and this broker, like the embedded one, only 3.1.1; connect with 3.1.1, or run Mosquitto and give its URL to --broker';

export class OwnBroker implements CheckBroker {
  readonly url: string;
  private broker: Aedes | undefined;
  private closeServer: (() => Promise<unknown>) | undefined;
  private readonly connections = new Map<Client, number>();
  /** No client is let in until this has settled. */
  private cut: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: string,
    private readonly port: number,
    private readonly secrets: Secrets,
  ) {
    this.url = `${secrets.identity ? 'mqtts' : 'mqtt'}://${addressOf(host, port)}`;
  }

  /** The listener hears every topic, so that it can point out an ack on a wrong one. */
  async open(_topicFilters: string[], listener: BrokerListener): Promise<void> {
    const broker = (this.broker = await createLoneBroker());
    this.report(broker, listener);
    const server = serverFor(broker, this.secrets.identity);
    server.on('tlsClientError', () => listener.onClient({ kind: 'refused', reason: 'its TLS handshake failed' }));
    const closeServer = closerOf(server);
    if (!(await tryListen(server, this.host, this.port, '--port')))
      throw refusal(
        `port ${this.port} is taken, by a cluster or another broker; give another --port, or its URL to --broker`,
      );
    this.closeServer = closeServer;
  }

  publish(message: Outgoing): void {
    void this.deliver(message);
  }

  readonly cutOff = async (retained: Outgoing[]): Promise<void> => {
    const closings = [...this.connections.keys()].map((client) => new Promise<void>((done) => client.close(done)));
    await (this.cut = Promise.all(closings).then(() => Promise.all(retained.map((message) => this.deliver(message)))));
  };

  async close(): Promise<void> {
    const { broker } = this;
    if (broker) await new Promise<void>((done) => broker.close(done));
    await this.closeServer?.();
  }

  private deliver({ payload, ...message }: Outgoing): Promise<unknown> {
    const packet = { cmd: 'publish', dup: false, ...message, payload: Buffer.from(payload) } as const;
    return new Promise((done) => this.broker?.publish(packet, done));
  }

  private report(broker: Aedes, listener: BrokerListener): void {
    const { connections } = this;
    let connectionCount = 0;
    const refuse = (reason: string) => listener.onClient({ kind: 'refused', reason });
    broker.authenticate = (_client, _username, password, done) => {
      const { token } = this.secrets;
      if (token === undefined || isSameToken(password?.toString() ?? '', token))
        void this.cut.then(() => done(null, true));
      else done(Object.assign(new Error('its password is not PENDULUM_TOKEN'), { returnCode: NOT_AUTHORIZED }), false);
    };
    const onError = (client: Client, { message }: Error) => {
      if (message === 'unacceptable protocol version') refuse(MQTT_5_ADVICE);
      else if (!client.closed && !connections.has(client)) refuse(message);
    };
    broker.on('connectionError', onError).on('clientError', onError);
    broker.on('client', (client) => {
      connections.set(client, ++connectionCount);
      listener.onClient({ kind: 'connected', connection: connectionCount });
    });
    broker.on('clientDisconnect', (client) => {
      const connection = connections.get(client);
      connections.delete(client);
      if (connection) listener.onClient({ kind: 'left', connection });
    });
    broker.on('subscribe', (subscriptions, client) => {
      const connection = connections.get(client);
      if (connection)
        listener.onClient({ kind: 'subscribed', connection, filters: subscriptions.map(({ topic }) => topic) });
    });
    // Unlike the publish event, this comes in the order in which the device wrote.
    const authorize = broker.authorizePublish.bind(broker);
    broker.authorizePublish = (client, packet, done) => {
      const connection = client ? connections.get(client) : undefined;
      listener.onMessage({ topic: packet.topic, payload: packet.payload.toString(), retain: false, connection });
      authorize(client, packet, done);
    };
  }
}
