// Importing this module takes over SIGINT and SIGTERM. It imports nothing, so that it can be preloaded.

const controller = new AbortController();

/** Aborted once the daemon is to stop, with the cause as its reason. */
export const stopRequest: AbortSignal = controller.signal;

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => controller.abort(signal));

// What PM2 sends under `shutdown_with_message`. Node keeps a message that comes before its listener.
process.on('message', (message) => {
  if (message === 'shutdown') controller.abort("PM2's shutdown message");
});

// PM2's apps are detached. When PM2 is killed, the end of their IPC channel is all that they notice.
const onSupervisorGone = () => controller.abort('PM2 is gone');
process.on('disconnect', onSupervisorGone);
if (process.send && !process.connected) onSupervisorGone();
