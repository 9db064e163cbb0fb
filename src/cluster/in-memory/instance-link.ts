import type { FlightRequest } from '../common/master-instance-messages.js';
import type { InstanceNode } from '../daemons/instance/core/instance-node.js';
import type { InstanceLink, LinkListener } from '../coordinator/io-interfaces.js';
import type { Deliver } from './broker.js';

/** The stream to an instance in the same process. */
export class InMemoryLink implements InstanceLink {
  readonly address = 'in-process';
  private listener: LinkListener | undefined;
  private answer: ReturnType<InstanceNode['connect']>;

  constructor(
    private readonly node: InstanceNode,
    private readonly deliver: Deliver,
  ) {
    this.answer = node.connect();
  }

  open(listener: LinkListener): void {
    this.listener = listener;
    this.deliver(() => listener.onOpen());
  }

  send(request: FlightRequest): void {
    const { answer } = this;
    this.deliver(() => {
      if (answer === this.answer) this.listener?.onResponse(answer(request));
    });
  }

  reopen(): void {
    this.answer = this.node.connect();
    this.deliver(() => this.listener?.onOpen());
  }
}
