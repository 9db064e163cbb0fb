import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import { parseTarget } from '../../core/scenario/parse-field-path.js';
import type { Update } from '../../core/scenario/partial-update.js';

/** As much of a drag as the sliders could do too, within their ranges. Nothing, if they could do none of it. */
export function withinSliders({ pendulums = [], carts = [] }: Update, scenario?: Scenario): Update | undefined {
  if (!scenario) return undefined;
  const sliders = (scenario.sliders ?? []).flatMap((slider) => {
    const target = parseTarget(slider.field, scenario);
    return 'problem' in target ? [] : [{ ...slider, ...target }];
  });
  const kept = (change: { id?: BodyId }) =>
    sliders.flatMap(({ owner, partId, field, min, max }) => {
      // A slider for all moves them together, which a drag of one among several would not.
      const isOwn =
        typeof change.id === 'number'
          ? owner === change.id || (owner === 'all' && scenario.pendulums.length === 1)
          : owner === 'cart' && (partId === change.id || (partId === undefined && scenario.carts.length === 1));
      const value = (change as Record<string, unknown>)[field];
      return isOwn && typeof value === 'number' ? { id: change.id, [field]: Math.max(min, Math.min(max, value)) } : [];
    });
  const merged = <Change extends { id?: BodyId }>(changes: Change[]) =>
    changes.flatMap((change) => (kept(change).length > 0 ? (Object.assign({}, ...kept(change)) as Change) : []));
  const update = { pendulums: merged(pendulums), carts: merged(carts) };
  return update.pendulums.length + update.carts.length > 0 ? update : undefined;
}
