// What holds for the whole run: its length, and what a collision does.
import { COLLISION_POLICIES } from '../../core/model/scenario.js';
import { byId, changeGuard } from '../dom.js';
import { Field } from '../editing/text-box.js';
import type { SceneHistory } from '../editing/scene-history.js';
import { formatNumber, parseNumber } from '../editing/box-for-field.js';
import type { LiveSession } from '../live-session.js';
import { pageMode } from '../page-mode.js';
import type { Shortcut } from './keyboard-shortcuts.js';

const ALL_RULE_FIELDS = [
  { id: 'maxTime', label: 'Run for', unit: 's', help: 'the run ends there; 0 runs without end' },
  { id: 'restitution', label: 'Restitution', unit: '0–1', help: '1 loses no energy in a hit; 0 does not bounce' },
  { id: 'pauseSeconds', label: 'Pause', unit: 's', help: 'how long a stop lasts' },
] as const;
const RULE_FIELDS = ALL_RULE_FIELDS.filter(({ id }) => !pageMode.isHidden('scenario', undefined, id));

export function mountRules(session: LiveSession, history: SceneHistory): Shortcut[] {
  const picker = byId('policy', HTMLSelectElement);
  picker.append(...COLLISION_POLICIES.map((policy) => new Option(policy.replaceAll('-', ' '), policy)));
  const showPolicy = () => (picker.value = session.state?.onCollision ?? COLLISION_POLICIES[0]);
  const choose = (index: number) => {
    const onCollision = COLLISION_POLICIES[index % COLLISION_POLICIES.length];
    history.setRules({ onCollision }).catch((error: unknown) => {
      session.report(error);
      showPolicy();
    });
  };
  picker.addEventListener('change', () => choose(picker.selectedIndex));

  const fields = RULE_FIELDS.map((spec) => new Field(spec));
  byId('rule-fields', HTMLElement).append(...fields.map(({ root }) => root));
  const submitterOf =
    ({ id, unit }: (typeof RULE_FIELDS)[number]) =>
    (text: string) => {
      const value = parseNumber(text, unit === 's' ? unit : undefined);
      return id === 'maxTime' ? history.update(() => ({ maxTime: value })) : history.setRules({ [id]: value });
    };

  const [whenPolicyChanges, whenTargetChanges] = [changeGuard(), changeGuard()];
  session.onChange(() => {
    const { state, mayControl, simulation } = session;
    whenPolicyChanges(state?.onCollision, showPolicy);
    whenTargetChanges(mayControl && simulation, () =>
      RULE_FIELDS.forEach((spec, index) => fields[index].bind(mayControl ? submitterOf(spec) : undefined)),
    );
    RULE_FIELDS.forEach(({ id }, index) => fields[index].show(formatNumber(state?.[id])));
  });
  return [{ label: 'C', meaning: 'Next collision policy', keys: { c: () => choose(picker.selectedIndex + 1) } }];
}
