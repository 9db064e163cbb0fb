import type { DaemonDefinition } from '../../supervisor/daemon.js';
import { gatewayDaemon } from '../../supervisor/layout.js';
import { startGateway } from './gateway.js';

export const GATEWAY: DaemonDefinition = { role: 'gateway', locate: gatewayDaemon, start: startGateway };
