import type { DaemonDefinition } from '../../supervisor/daemon.js';
import { brokerDaemon } from '../../supervisor/layout.js';
import { startBroker } from './broker.js';

export const BROKER: DaemonDefinition = { role: 'broker', locate: brokerDaemon, start: startBroker };
