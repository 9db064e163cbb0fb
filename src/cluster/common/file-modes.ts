// The store, its backups, the kept stops and the logs hold every user's data, so they are their owner's alone.
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
