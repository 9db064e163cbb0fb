// What the daemons and PM2 agree on.
import type { Role } from '../settings/local-daemons.js';

/** EX_CONFIG: starting again would end the same way. Not 0, which PM2 also reports after kill -9. */
export const EXIT_STAY_DOWN = 78;

/** From the request to stop until SIGKILL. The master's has room for its cascade, frozen instances included. */
export const STOP_TIMEOUT_MS: Record<Role, number> = { broker: 2000, gateway: 2000, instance: 2000, master: 7000 };
