import { COLLISION_POLICIES } from '../../model/scenario.js';
import { byId, changeGuard } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { Field, formatNumber, parseNumber } from './field.js';
import type { Shortcut } from './keys.js';

const RULE_FIELDS = [
  { name: 'restitution', label: 'Restitution', unit: '0–1' },
  { name: 'pauseSeconds', label: 'Pause', unit: 's' },
] as const;

export function mountRules(session: LiveSession): Shortcut[] {
  const picker = byId('policy', HTMLSelectElement);
  picker.append(...COLLISION_POLICIES.map((policy) => new Option(policy.replaceAll('-', ' '), policy)));
  const showPolicy = () => (picker.value = session.state?.onCollision ?? COLLISION_POLICIES[0]);
  const choose = (index: number) => {
    const onCollision = COLLISION_POLICIES[index % COLLISION_POLICIES.length];
    session.call('SetRules', { onCollision }).catch((error: unknown) => {
      session.report(error);
      showPolicy();
    });
  };
  picker.addEventListener('change', () => choose(picker.selectedIndex));

  const fields = RULE_FIELDS.map(
    (spec) =>
      new Field(spec, (text) =>
        session.call('SetRules', { [spec.name]: parseNumber(text, spec.unit === 's' ? 's' : undefined) }),
      ),
  );
  byId('rule-fields', HTMLElement).append(...fields.map(({ root }) => root));

  const whenPolicyChanges = changeGuard();
  session.onChange(() => {
    whenPolicyChanges(session.state?.onCollision, showPolicy);
    RULE_FIELDS.forEach(({ name }, index) => fields[index].show(formatNumber(session.state?.[name])));
  });
  return [{ label: 'C', meaning: 'Next collision policy', keys: { c: () => choose(picker.selectedIndex + 1) } }];
}
