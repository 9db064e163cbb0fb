import { runDaemon } from '../supervisor/daemon.js';
import { gatewayDaemon } from '../supervisor/layout.js';
import { startGateway } from './gateway.js';

await runDaemon({ role: 'gateway', locate: gatewayDaemon, start: startGateway });
