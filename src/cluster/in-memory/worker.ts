import { SimulationWorker, type WorkerParts } from '../coordinator/simulation/worker.js';
import { forwarding, invoke, type StartWorker, type WorkerCommands } from '../coordinator/worker-messages.js';

/** Workers on the caller's own thread. Each command reaches one later, but `close` at once. */
export function inMemoryWorkers(parts: WorkerParts): StartWorker {
  return (setup, events) => {
    const worker = new SimulationWorker(setup, events, parts);
    let isClosed = false;
    const commands = forwarding<WorkerCommands>((method, parameters) => {
      if (method !== 'close') queueMicrotask(() => isClosed || invoke(worker, method, parameters));
      else if (!isClosed) worker.close();
      isClosed ||= method === 'close';
    });
    return { commands, terminate: () => Promise.resolve(void (isClosed = true)) };
  };
}
