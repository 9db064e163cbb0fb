import { fileURLToPath } from 'node:url';
import express, { type Express } from 'express';
import type { MasterApi } from '../../coordinator/api-types.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import type { Credentials } from '../../common/caller-identity.js';
import { MAX_MESSAGE_BYTES } from '../../rpc/client/channel.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { rememberToken, requireToken } from './caller-tokens.js';
import { clusterRoutes } from './cluster-routes.js';
import { answerFailure, refuseUnknownRoute } from './http-errors.js';
import { genericRoutes } from './rpc-as-json-routes.js';
import { healthRoute } from './health-route.js';
import { jsonBody } from './json-body.js';
import { simulationRoutes } from './simulation-routes.js';
import { guardHost, guardOrigin, setSecurityHeaders } from './cross-site-guards.js';
import { timeRoutes } from './time-routes.js';

const DASHBOARD_DIRECTORY = fileURLToPath(new URL('../../../../dist/dashboard', import.meta.url));

export function createApp(
  settings: Settings,
  master: MasterApi,
  logger: Logger,
  credentials: Credentials = {},
): Express {
  return (
    express()
      .disable('x-powered-by')
      .disable('etag')
      .use(setSecurityHeaders, guardHost(settings))
      // Ahead of the origin guard, so that a link on another site opens the page.
      .use(express.static(DASHBOARD_DIRECTORY))
      .use(guardOrigin(settings), rememberToken)
      .get('/health', healthRoute(settings, master, credentials))
      .use(requireToken(credentials.token, master))
      .use(jsonBody(MAX_MESSAGE_BYTES))
      .use(clusterRoutes(settings, master, credentials), simulationRoutes(master))
      .use('/simulator/time', timeRoutes(master))
      .use('/api', genericRoutes(master))
      .use(refuseUnknownRoute, answerFailure(logger))
  );
}
