import { badInput, type PendulumError } from '../../../core/basics/errors.js';
import { KEPT } from '../../../core/basics/limits.js';
import { Recent } from '../../../core/basics/containers/recent-items.js';
import type { Receipt } from './store-interface.js';

export function reusedRequestId(requestId: string, earlierMethod: string): PendulumError {
  const id = JSON.stringify(requestId);
  return badInput(`requestId is ${id}, which a ${earlierMethod} call has used; it must be new, or repeat that call`);
}

/** The results of the latest calls that carried a request id. */
export class Receipts {
  private readonly byId = new Map<string, Receipt>();
  private readonly ids = new Recent<string>(KEPT.requestIds);
  private readonly unsaved = new Set<Receipt>();

  reload(saved: readonly Receipt[], unsaved: readonly Receipt[]): void {
    this.byId.clear();
    this.ids.restartAt(0);
    this.unsaved.clear();
    for (const receipt of saved) this.keep(receipt);
    for (const receipt of unsaved) this.unsaved.add(this.keep(receipt));
  }

  has(method: string, requestId: string | undefined): boolean {
    return requestId !== undefined && this.byId.get(requestId)?.method === method;
  }

  /** Acts, unless the request has been seen before, and returns the first result. */
  once<Result>(method: string, requestId: string | undefined, act: () => Result): Result {
    if (requestId === undefined || requestId === '') return act();
    const earlier = this.byId.get(requestId);
    if (earlier?.method === method) return earlier.result as Result;
    if (earlier) throw reusedRequestId(requestId, earlier.method);
    const result = act();
    this.unsaved.add(this.keep({ requestId, method, result }));
    return result;
  }

  resultOf(requestId: string | undefined): unknown {
    return requestId === undefined ? undefined : this.byId.get(requestId)?.result;
  }

  /** For a result that has changed since it was first returned. */
  update(result: { requestId?: string }): void {
    const receipt = result.requestId === undefined ? undefined : this.byId.get(result.requestId);
    if (receipt) this.unsaved.add(Object.assign(receipt, { result }));
  }

  listUnsaved(): Receipt[] {
    return [...this.unsaved];
  }

  markSaved(): void {
    if (this.unsaved.size > 0) this.unsaved.clear();
  }

  private keep(receipt: Receipt): Receipt {
    const expiredId = this.byId.has(receipt.requestId) ? undefined : this.ids.push(receipt.requestId);
    this.byId.set(receipt.requestId, receipt);
    if (expiredId !== undefined) this.byId.delete(expiredId);
    return receipt;
  }
}
