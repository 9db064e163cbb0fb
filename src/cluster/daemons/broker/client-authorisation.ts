// A client's password is its token. The cluster's opens every topic, and a simulation's only that simulation's.
import { setTimeout as delay } from 'node:timers/promises';
import type { AedesOptions, Client } from 'aedes';
import { connectMaster, type MasterClient } from '../../client/master-client.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { readLoopTopic } from '../../interlock/control-loop-topics.js';
import { availabilityTopicOf, type Channel, isDeviceStateTopic, topicOf } from '../../interlock/messages.js';
import type { Credentials, Grant } from '../../common/caller-identity.js';
import { isDenial, messageOf, PendulumError } from '../../../core/basics/errors.js';
import { grantOf } from '../../rpc/bearer-tokens.js';
import { TokenFolder } from '../../store/tokens-for-broker.js';
import { hashOfToken } from '../../store/token-hash.js';
import type { Settings } from '../../supervisor/settings/settings.js';

const WRITABLE: Channel[] = [
  'collision/stop',
  'collision/restart',
  'emergency/release',
  'ack/stopped',
  'ack/restarted',
];
const READABLE: Channel[] = [...WRITABLE, 'status'];
const RECHECK_MS = 1000;
const MASTER_TIMEOUT_MS = 2000;
const NOT_ON_FILE = "this token could not connect while the master is away; give the broker the master's PENDULUM_HOME";
/** The return codes of a CONNACK. */
const [SERVER_UNAVAILABLE, NOT_AUTHORIZED] = [3, 5];

export class BrokerGate {
  private readonly grants = new WeakMap<Client, Grant>();
  /** The topic is the whole cluster's, so a simulation's token gets it only by asking for it by name. */
  private readonly availabilityReaders = new WeakSet<Client>();
  private readonly master: MasterClient;
  private readonly tokenFolder: TokenFolder;
  private askedToken: string | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly credentials: Credentials & { token: string },
    private readonly logger: Logger,
  ) {
    this.master = connectMaster(settings.masterAddress, { tls: credentials.tls, token: () => this.askedToken });
    this.tokenFolder = new TokenFolder(settings, logger);
  }

  readonly hooks: AedesOptions = {
    authenticate: (client, _username, password, done) => {
      this.admit(client, password?.toString()).then(
        () => done(null, true),
        (error: unknown) => {
          this.logger.warn(`refused a client: ${messageOf(error)}`);
          const returnCode = isDenial(error) ? NOT_AUTHORIZED : SERVER_UNAVAILABLE;
          done(Object.assign(new Error(messageOf(error)), { returnCode }), false);
        },
      );
    },
    authorizePublish: (client, packet, done) => {
      const grant = client ? this.grants.get(client) : undefined;
      // A retained message would outlive the token.
      if (grant?.access !== 'cluster') packet.retain = false;
      const isAllowed = grant?.access !== 'read' && this.covers(grant, 'write', packet.topic);
      // aedes takes orders from its $SYS topics.
      done(isAllowed && !packet.topic.startsWith('$SYS/') ? null : new Error('the token may not publish there'));
    },
    // Any filter may be subscribed to, so that "pendulum/#" gives whatever the token may see.
    authorizeSubscribe: (client, subscription, done) => {
      if (this.isAvailability(subscription)) this.availabilityReaders.add(client);
      done(null, subscription);
    },
    authorizeForward: (client, packet) => {
      const isAskedFor = this.isAvailability(packet) && this.availabilityReaders.has(client);
      return isAskedFor || this.covers(this.grants.get(client), 'read', packet.topic) ? packet : null;
    },
  };

  close(): void {
    this.master.close();
  }

  private async admit(client: Client, token: string | undefined): Promise<void> {
    if (token === undefined) throw new PendulumError('UNAUTHENTICATED', 'it gave no token as its password');
    const sha256 = hashOfToken(token);
    const wasOnFile = this.tokenFolder.has(sha256);
    const grant = await this.check(token).catch((error: unknown) => {
      // An emergency button must get in while the master is away.
      const grantOnFile = isDenial(error) ? undefined : this.tokenFolder.find(sha256);
      if (grantOnFile) return grantOnFile;
      throw error;
    });
    this.grants.set(client, grant);
    if (grant.access === 'cluster') return;
    if (!wasOnFile) this.logger.warn(NOT_ON_FILE, { simulation: grant.simulation, name: grant.name });
    // Otherwise it could evict another's client by using the same id.
    client.id = `${grant.simulation}/${grant.name}/${client.id}`;
    // The master may go between a revocation and the next look. What was never on file tells nothing by its absence.
    const isRevoked = (error: unknown) => isDenial(error) || (wasOnFile && !this.tokenFolder.has(sha256));
    void this.closeOnceRevoked(client, () => this.check(token).then(() => false, isRevoked));
  }

  private check(token: string): Promise<Grant> {
    return grantOf(token, this.credentials.token, () => {
      // The client reads it before `call` returns.
      this.askedToken = token;
      return this.master.call('GetAccess', {}, AbortSignal.timeout(MASTER_TIMEOUT_MS));
    });
  }

  private async closeOnceRevoked(client: Client, isRevoked: () => Promise<boolean>): Promise<void> {
    while (!client.closed) {
      await delay(RECHECK_MS, undefined, { ref: false });
      if (!(await isRevoked())) continue;
      // First, so that its will is not published.
      this.grants.delete(client);
      client.close();
    }
  }

  private isAvailability({ topic }: { topic: string }): boolean {
    return topic === availabilityTopicOf(this.settings.name);
  }

  private covers(grant: Grant | undefined, use: 'read' | 'write', topic: string): boolean {
    if (!grant || grant.access === 'cluster') return grant !== undefined;
    const { name } = this.settings;
    if (isDeviceStateTopic(name, grant.simulation, topic)) return true;
    const loopTopic = readLoopTopic(name, topic);
    if (loopTopic) return loopTopic.simulation === grant.simulation && (use === 'read' || loopTopic.isCommand);
    return (use === 'read' ? READABLE : WRITABLE).some((channel) => topic === topicOf(name, grant.simulation, channel));
  }
}
