import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { messageOf } from '../../../core/basics/errors.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../common/file-modes.js';
import type { Settings } from '../settings/settings.js';

/** PENDULUM_HOME itself may be a folder that has other uses. */
const OWN_FOLDERS = ['store', 'stops', 'tokens', 'logs', 'run'];

/** Closes to other users what is already there: PM2 makes the logs, and an earlier release or a copy may have made the rest. */
export function makeHomePrivate({ home, name }: Settings, logger: Logger): void {
  const attempt = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      // A volume may be another user's, or have no modes at all. A running daemon's files come and go.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT')
        logger.warn(`other users may be able to read this cluster's files: ${messageOf(error)}`);
    }
  };
  const ownFileName = new RegExp(`^${name}[.-]`);
  for (const folder of OWN_FOLDERS.map((folder) => join(home, folder)).filter(existsSync)) {
    attempt(() => chmodSync(folder, PRIVATE_FOLDER));
    attempt(() => {
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isFile() && ownFileName.test(entry.name))
          attempt(() => chmodSync(join(folder, entry.name), PRIVATE_FILE));
    });
  }
}
