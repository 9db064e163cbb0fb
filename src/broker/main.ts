import { runDaemon } from '../supervisor/daemon.js';
import { brokerDaemon } from '../supervisor/layout.js';
import { startBroker } from './broker.js';

await runDaemon({ role: 'broker', locate: brokerDaemon, start: startBroker });
