import { CLUSTER_GRANT } from '../../common/caller-identity.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { isSameToken } from '../../rpc/bearer-tokens.js';
import type { Gate } from '../../rpc/server/authorise-calls.js';

/** Takes the cluster token alone, since an instance passes calls on to the master with that one. */
export function instanceGate(clusterToken: string | undefined, cluster: string, instanceId: number): Gate {
  return {
    admit(token) {
      if (clusterToken === undefined || isSameToken(token ?? '', clusterToken)) return CLUSTER_GRANT;
      const cause = token === undefined ? 'none was sent' : 'another was sent';
      throw new PendulumError(
        'UNAUTHENTICATED',
        `instance ${instanceId} of cluster "${cluster}" needs its cluster token, and ${cause}`,
      );
    },
  };
}
