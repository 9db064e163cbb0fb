// Shows what the page's address names: a simulation, or a copy that a link gives. If that cannot be had, it shows no other.
import type { RequestOf, ResponseOf } from '../../cluster/coordinator/api-types.js';
import { TOKEN_PATTERN } from '../../cluster/common/caller-identity.js';
import { messageOf, PendulumError } from '../../core/basics/errors.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { sharedName } from '../../cluster/common/timestamped-simulation-names.js';
import { withoutUnitWarnings } from '../../core/scenario/warnings/unit-warnings.js';
import type { LiveSession } from '../live-session.js';
import { showWarnings } from '../notices.js';
import { post } from './gateway-link.js';
import { pack, unpack } from './share-code.js';
import { copyTokenOf, enterCopy, leaveCopy } from './token.js';

const RETRY_MS = 1000;
const ANSWER_TIMEOUT_MS = 4000;
const DAMAGED = 'this link is damaged or cut short; ask for it again';

/** The query marks it as a link even if all its fragment is cut off. */
const linkTo = (fragment: string): string => `${location.origin}${location.pathname}?shared#${fragment}`;
export const scenarioLink = async (scenario: unknown): Promise<string> => linkTo(`scenario=${await pack(scenario)}`);
export const classLink = (simulation: string, token: string): string => linkTo(`class=${simulation}.${token}`);

export const randomText = (): string => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
export const isLink = (): boolean => location.hash !== '' || new URLSearchParams(location.search).has('shared');

let attemptCount = 0;

export async function followAddress(session: LiveSession, { wantsNewCopy = false } = {}): Promise<void> {
  const attempt = ++attemptCount;
  const name = sharedName(Date.now(), randomText());
  session.show(undefined);
  leaveCopy();
  while (attempt === attemptCount) {
    try {
      const simulation = await simulationAddressed(session, name, wantsNewCopy);
      if (attempt === attemptCount) session.show(simulation, { keepsLink: true });
      return;
    } catch (error) {
      const failure = error instanceof PendulumError ? error : new PendulumError('INVALID_ARGUMENT', messageOf(error));
      if (attempt === attemptCount) session.fail(failure);
      if (failure.code !== 'UNAVAILABLE') return;
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
}

async function simulationAddressed(session: LiveSession, newName: string, wantsNewCopy: boolean): Promise<string> {
  const named = wantsNewCopy ? '' : (new URLSearchParams(location.search).get('simulation') ?? '');
  const [, kind, code] = /^#(scenario|class)=(.+)$/.exec(location.hash) ?? [];
  if (isLink() && !named && !kind) throw new Error(DAMAGED);
  if (kind === 'class') await claimCopy(code);
  const grant = await post('GetAccess', {}, { timeoutMs: ANSWER_TIMEOUT_MS });
  session.grant = grant;
  if (kind !== 'scenario' || named) return grant.simulation ?? (named || DEFAULT_SIMULATION);
  if (grant.access !== 'cluster')
    throw new Error('this link makes a new simulation, which your token cannot; ask for a class link');
  const scenario = (await unpack(code).catch(() => {
    throw new Error(DAMAGED);
  })) as RequestOf<'CreateSimulation'>['scenario'];
  showWarnings(
    withoutUnitWarnings(await post('CreateSimulation', { simulation: newName, requestId: newName, scenario })),
  );
  return newName;
}

/** A browser remembers its copy of each class link, and gets another only when that one is gone. */
async function claimCopy(code: string): Promise<void> {
  const [, simulation, linkToken = ''] = /^([\w-]+)\.(.+)$/.exec(code) ?? [];
  if (!TOKEN_PATTERN.test(linkToken)) throw new Error(DAMAGED);
  const unlessRefused = (error: unknown) => {
    if ((error as PendulumError).code !== 'UNAUTHENTICATED') throw error;
    return undefined;
  };
  let token = copyTokenOf(simulation);
  if (
    token === undefined ||
    !(await post('GetAccess', {}, { token, timeoutMs: ANSWER_TIMEOUT_MS }).catch(unlessRefused))
  ) {
    const copy: ResponseOf<'ClaimCopy'> | undefined = await post(
      'ClaimCopy',
      { simulation },
      { token: linkToken },
    ).catch(unlessRefused);
    if (!copy) throw new Error('this class link is cut short, or has been withdrawn; ask for it again');
    token = copy.token;
  }
  enterCopy(simulation, token);
}
