// Loaded before any test.
import { requireOwnPm2 } from './own-pm2.js';

requireOwnPm2();

// Node reads every root certificate as it starts if this is set, which costs each of the many
// processes that tests start more than Node's own start. Tests trust only the authorities that they make.
delete process.env.NODE_EXTRA_CA_CERTS;
