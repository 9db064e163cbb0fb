// A stock gRPC client refuses a message over 4 MiB. Each list in a reply is bounded, but several full ones with long
// names add up to more. Only the encoding tells, so that is where such a reply is shortened.
import { LISTED } from '../../../core/basics/limits.js';
import type { State } from '../../../core/model/state-types.js';

interface Reply {
  state?: Partial<State>;
  simulations?: State[];
}

const DETAILS_LEFT_OUT =
  'lastStop, nextEvent, pauseReason, waitingFor, problems and parameters are left out, since the list would be too long; GetState gives them';
const CARTS_LEFT_OUT = 'only the first carts are listed, since the reply would be too long; GetScene gives them all';

export function fittingEncoder(encode: (reply: object) => Buffer): (reply: Reply) => Buffer {
  return (whole) => {
    let bytes = encode(whole);
    for (let reply: Reply | undefined = whole; bytes.length > LISTED.replyBytes && (reply = shorter(reply));)
      bytes = encode(reply);
    return bytes;
  };
}

function shorter({ state, simulations, ...rest }: Reply): Reply | undefined {
  if (simulations?.[0].warnings.includes(DETAILS_LEFT_OUT) === false)
    return { ...rest, simulations: simulations.map(withoutDetails) };
  const shortened = state && (withFewerPendulums(state) ?? withFewerCarts(state));
  return shortened && { ...rest, state: shortened };
}

function withFewerPendulums(state: Partial<State>): Partial<State> | undefined {
  const { pendulums = [], restingContacts = [] } = state;
  if (pendulums.length < 2) return undefined;
  const listed = pendulums.slice(0, pendulums.length >> 1);
  const listedIds = new Set<number | undefined>(listed.map(({ id }) => id));
  return {
    ...state,
    pendulums: listed,
    nextId: pendulums[listed.length].id,
    restingContacts: restingContacts.filter(
      ({ pendulum, otherPendulum, cart }) =>
        cart !== undefined || listedIds.has(pendulum) || listedIds.has(otherPendulum),
    ),
  };
}

function withFewerCarts(state: Partial<State>): Partial<State> | undefined {
  const { carts = [], restingContacts = [], warnings = [] } = state;
  if (carts.length < 2) return undefined;
  const listed = carts.slice(0, carts.length >> 1);
  const listedIds = new Set(listed.map(({ id }) => id));
  return {
    ...state,
    carts: listed,
    restingContacts: restingContacts.filter(({ cart }) => cart === undefined || listedIds.has(cart)),
    warnings: [...new Set([...warnings, CARTS_LEFT_OUT])],
  };
}

function withoutDetails(state: State): State {
  const absent = { lastStop: undefined, nextEvent: undefined, pauseReason: undefined, waitingFor: [], problems: [] };
  return { ...state, ...absent, parameters: undefined, warnings: [DETAILS_LEFT_OUT] };
}
