// Preloaded. A daemon whose modules are still loading has nothing to shut down, and on a busy machine it would not get to
// PM2's message before the SIGKILL.
process.on('message', (message) => {
  // The other listener is that of stop-request.ts.
  if (message === 'shutdown' && process.listenerCount('message') === 1) process.exit(0);
});
