/** On Windows, PM2 has one pipe whatever PM2_HOME says, so a test's `pm2 kill` would stop the user's other apps. */
export function requireOwnPm2() {
  if (process.platform === 'win32')
    throw new Error('these tests need POSIX signals and a PM2 of their own, which Windows lacks; run them in WSL');
}
