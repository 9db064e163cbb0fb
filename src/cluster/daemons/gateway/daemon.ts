import type { DaemonDefinition } from '../../supervisor/process/run-daemon.js';
import { gatewayDaemon } from '../../supervisor/settings/local-daemons.js';
import { startGateway } from './gateway.js';

export const GATEWAY: DaemonDefinition = { role: 'gateway', locate: gatewayDaemon, start: startGateway };
