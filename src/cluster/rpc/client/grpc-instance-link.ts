import { type Client, type ClientDuplexStream, status, type StatusObject } from '@grpc/grpc-js';
import type { InstanceLink, LinkListener } from '../../coordinator/io-interfaces.js';
import type { Credentials } from '../../common/caller-identity.js';
import type { FlightRequest, FlightResponse } from '../../common/master-instance-messages.js';
import { bearerMetadata } from '../bearer-tokens.js';
import { openChannel } from './channel.js';
import { flightMethod } from '../flight-codec.js';
import { RELEASE_HEADER } from '../same-release-check.js';
import { RELEASE } from '../release-version.js';
import { tlsProblemIn } from '../grpc-status.js';

const REDIAL_DELAY_MS = 100;
const REDIAL_AFTER_REFUSAL_MS = 1000;
/** A dial into a cut link would otherwise wait out TCP's backoff, long after the link is back. */
const DIAL_TIMEOUT_MS = 3000;

interface Connection {
  client: Client;
  stream: ClientDuplexStream<Buffer, FlightResponse>;
  isOpen: boolean;
}

function refusalIn({ code, details }: StatusObject): string | undefined {
  if (code === status.UNAUTHENTICATED || code === status.FAILED_PRECONDITION) return details;
  const tlsProblem = tlsProblemIn(details);
  return tlsProblem && `TLS failed: ${tlsProblem}`;
}

/** Each stream has a connection of its own, so that reopening also gets past one that is silently dead. */
export class GrpcInstanceLink implements InstanceLink {
  private listener: LinkListener | undefined;
  private connection: Connection | undefined;
  private redial: NodeJS.Timeout | undefined;

  constructor(
    readonly address: string,
    private readonly credentials: Credentials = {},
  ) {}

  open(listener: LinkListener): void {
    this.listener = listener;
    this.dial(listener, { waitForReady: false });
  }

  send(request: FlightRequest): void {
    // Encoded now, since the stream may queue it, and the caller may reuse its arrays meanwhile.
    if (this.connection?.isOpen) this.connection.stream.write(flightMethod.requestSerialize(request));
  }

  reopen(delayMs = REDIAL_DELAY_MS): void {
    const { listener } = this;
    if (!listener) return;
    this.hangUp();
    // The outage is known by now, so this attempt waits for the instance instead of failing again and again.
    this.redial = setTimeout(() => this.dial(listener, { waitForReady: true }), delayMs);
  }

  close(): void {
    this.listener = undefined;
    this.hangUp();
  }

  private dial(listener: LinkListener, options: { waitForReady: boolean }): void {
    const { path, responseDeserialize } = flightMethod;
    const client = openChannel(this.address, this.credentials);
    const metadata = bearerMetadata(this.credentials.token, options);
    metadata.set(RELEASE_HEADER, RELEASE);
    const stream = client.makeBidiStreamRequest(path, (bytes: Buffer) => bytes, responseDeserialize, metadata);
    const connection = { client, stream, isOpen: false };
    const isCurrent = () => this.connection === connection;
    const onEnd = (ending: StatusObject) => {
      if (!isCurrent()) return;
      const refusal = refusalIn(ending);
      this.reopen(refusal ? REDIAL_AFTER_REFUSAL_MS : REDIAL_DELAY_MS);
      listener.onClose(refusal ? `refused, because ${refusal}` : ending.details);
    };
    this.connection = connection;
    // Only an attempt that does not wait learns why it fails, and the cause may have changed.
    this.redial = setTimeout(() => {
      this.hangUp();
      this.dial(listener, { waitForReady: false });
      if (!options.waitForReady) listener.onClose('it does not answer');
    }, DIAL_TIMEOUT_MS);
    stream.on('metadata', () => {
      if (!isCurrent()) return;
      clearTimeout(this.redial);
      connection.isOpen = true;
      listener.onOpen();
    });
    stream.on('data', (response: FlightResponse) => {
      if (isCurrent()) listener.onResponse(response);
    });
    stream.on('error', onEnd);
    stream.on('status', onEnd);
  }

  private hangUp(): void {
    const { connection } = this;
    this.connection = undefined;
    clearTimeout(this.redial);
    connection?.stream.cancel();
    connection?.client.close();
  }
}
