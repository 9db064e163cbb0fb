import { type Client, type ClientDuplexStream, Metadata, type StatusObject } from '@grpc/grpc-js';
import type { InstanceLink, LinkListener } from '../coordinator/ports.js';
import type { LockstepRequest, LockstepResponse } from '../model/lockstep.js';
import { openChannel } from './channel.js';
import { lockstepMethod } from './lockstep-codec.js';

const REDIAL_DELAY_MS = 100;

interface Connection {
  client: Client;
  stream: ClientDuplexStream<Buffer, LockstepResponse>;
  isOpen: boolean;
}

/** Each stream has a connection of its own, so that reopening also gets past one that is silently dead. */
export class GrpcInstanceLink implements InstanceLink {
  private listener: LinkListener | undefined;
  private connection: Connection | undefined;
  private redial: NodeJS.Timeout | undefined;

  constructor(readonly address: string) {}

  open(listener: LinkListener): void {
    this.listener = listener;
    this.dial(listener, { waitForReady: false });
  }

  send(request: LockstepRequest): void {
    // Encoded now, since the stream may queue it, and the caller may reuse its arrays meanwhile.
    if (this.connection?.isOpen) this.connection.stream.write(lockstepMethod.requestSerialize(request));
  }

  reopen(): void {
    const { listener } = this;
    if (!listener) return;
    this.hangUp();
    // The outage is known by now, so this attempt waits for the instance instead of failing again and again.
    this.redial = setTimeout(() => this.dial(listener, { waitForReady: true }), REDIAL_DELAY_MS);
  }

  close(): void {
    this.listener = undefined;
    this.hangUp();
  }

  private dial(listener: LinkListener, options: { waitForReady: boolean }): void {
    const { path, responseDeserialize } = lockstepMethod;
    const client = openChannel(this.address);
    const stream = client.makeBidiStreamRequest(
      path,
      (bytes: Buffer) => bytes,
      responseDeserialize,
      new Metadata(options),
    );
    const connection = { client, stream, isOpen: false };
    const isCurrent = () => this.connection === connection;
    const onEnd = ({ details }: StatusObject) => {
      if (!isCurrent()) return;
      this.reopen();
      listener.onClose(details);
    };
    this.connection = connection;
    stream.on('metadata', () => {
      connection.isOpen = true;
      if (isCurrent()) listener.onOpen();
    });
    stream.on('data', (response: LockstepResponse) => {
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
