import type { DaemonDefinition } from '../../supervisor/process/run-daemon.js';
import { brokerDaemon } from '../../supervisor/settings/local-daemons.js';
import { startBroker } from './broker.js';

export const BROKER: DaemonDefinition = { role: 'broker', locate: brokerDaemon, start: startBroker };
