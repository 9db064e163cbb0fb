import type { LiveSession } from '../../live-session.js';
import { hidesAnyOf, WEIGHT_FIELDS } from '../hidden-fields.js';
import { shownMomentOf } from '../shown-moment.js';
import { element, setText } from '../../dom.js';
import { card, reading } from '../card-elements.js';
import { compact } from '../../format.js';
import {
  ENERGY_CHANGES,
  ENERGY_STORES,
  heldJoulesOf,
  joulesOf,
  unaccountedJoulesOf,
  type EnergyTerm,
} from '../../../core/model/energy-terms.js';

const INITIAL: EnergyTerm = { name: 'initial', brief: 'at the start', label: 'At the start', sign: 1 };

export function energyCard(session: LiveSession) {
  const [kinetic, potential] = [reading('Kinetic'), reading('Potential')];
  const [total, balance] = [reading('Total now'), reading('Unaccounted for')];
  const rowOf = (term: EnergyTerm) => ({ term, ...reading(term.label) });
  const [terms, stores] = [[INITIAL, ...ENERGY_CHANGES].map(rowOf), ENERGY_STORES.map(rowOf)];
  const kineticBar = element('i');
  const bar = element('div', { class: 'energy-bar' }, kineticBar);
  kinetic.row.className = 'energy-kinetic';
  potential.row.className = 'energy-potential';
  total.row.className = 'panel-sum';
  balance.value.id = 'energy-balance';

  function update(): void {
    const energy = shownMomentOf(session)?.energy;
    if (!energy || root.hidden) return;
    const totalJoules = heldJoulesOf(energy);
    const potentialJoules = ENERGY_STORES.reduce((sum, term) => sum + joulesOf(energy, term), energy.potential);
    setText(kinetic.value, `${compact(energy.kinetic, 4)} J`);
    setText(potential.value, `${compact(potentialJoules, 4)} J`);
    setText(total.value, `${compact(totalJoules, 4)} J`);
    setText(balance.value, `${compact(unaccountedJoulesOf(energy), 4)} J`);
    for (const { term, row, value } of [...terms, ...stores]) {
      setText(value, `${compact(joulesOf(energy, term), 4)} J`);
      // A scene has few of the many.
      row.hidden = term !== INITIAL && joulesOf(energy, term) === 0;
    }
    bar.classList.toggle('panel-nil', totalJoules <= 0);
    kineticBar.style.width = `${totalJoules > 0 ? (100 * energy.kinetic) / totalJoules : 0}%`;
  }

  const shares = element('dl', { class: 'energy-shares' }, kinetic.row, potential.row);
  const ledger = element(
    'dl',
    { class: 'panel-readings' },
    ...terms.map(({ row }) => row),
    total.row,
    ...stores.map(({ row }) => row),
    balance.row,
  );
  const root = card('energy', 'Energy ledger', shares, bar, ledger);
  root.hidden = hidesAnyOf(WEIGHT_FIELDS);
  return { card: root, update };
}
