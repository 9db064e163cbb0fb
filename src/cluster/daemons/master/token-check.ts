import { needOf, type ResponseOf } from '../../coordinator/api-types.js';
import type { Tokens } from '../../coordinator/registry/tokens.js';
import { CLUSTER_GRANT, type Grant } from '../../common/caller-identity.js';
import { PendulumError, refusal } from '../../../core/basics/errors.js';
import { DEFAULT_SIMULATION } from '../../../core/model/scenario.js';
import { invalidToken, isSameToken, missingToken } from '../../rpc/bearer-tokens.js';
import type { Gate } from '../../rpc/server/authorise-calls.js';
import { hashOfToken } from '../../store/token-hash.js';

const OPEN_GATE: Gate = {
  admit(_token, method) {
    if (method !== 'CreateToken' && method !== 'ClaimCopy') return CLUSTER_GRANT;
    throw refusal('this cluster lets everyone in, so a token would protect nothing; start it with PENDULUM_TOKEN');
  },
};

export function masterGate(clusterToken: string | undefined, tokens: Tokens): Gate {
  if (clusterToken === undefined) return OPEN_GATE;
  return {
    admit(token, method, request) {
      if (token === undefined) throw missingToken();
      if (isSameToken(token, clusterToken)) return CLUSTER_GRANT;
      const info = tokens.find(hashOfToken(token));
      if (!info) throw invalidToken();
      const grant = {
        access: info.access,
        simulation: info.simulation,
        name: info.name,
        ...(info.mayCopy && { mayCopy: true }),
      };
      const objection = objectionTo(grant, method, request);
      if (objection) throw new PendulumError('PERMISSION_DENIED', objection);
      return grant;
    },
    isBoundByFirst: (method) => method === 'Control',
    narrow(grant, method, response) {
      if (method === 'GetAccess') return grant;
      if (method !== 'ListSimulations' || grant.access === 'cluster') return response;
      const { simulations, holds } = response as ResponseOf<'ListSimulations'>;
      const isOwn = ({ simulation }: { simulation: string }) => simulation === grant.simulation;
      return { simulations: simulations.filter(isOwn), holds: holds.filter(isOwn) };
    },
    onRevoke: (listener) => tokens.onRevoke(listener),
  };
}

function objectionTo({ access, simulation = '', mayCopy }: Grant, method: string, request?: { simulation?: string }) {
  const need = needOf(method);
  if (need === 'cluster') return `${method} needs the cluster token; this one is for simulation "${simulation}"`;
  if (need === 'copy' && !mayCopy) return `${method} needs a token that was made with mayCopy, or the cluster token`;
  if (need === 'control' && access === 'read') return `${method} needs a controlling token; this one is read-only`;
  if (need === 'token' || !request || (request.simulation || DEFAULT_SIMULATION) === simulation) return undefined;
  return `this token is for simulation "${simulation}" alone, and the request is for another; name it in the request's simulation field, or with --simulation`;
}
