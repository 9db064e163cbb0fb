import type { EnergyLedger } from '../../core/model/reports.js';
import type { Session } from '../session.js';
import { element, setText } from '../dom.js';
import { card, reading } from './parts.js';
import { compact } from '../format.js';

/** The terms that account for the present energy, each with the sign it has in the sum. */
const TERMS: [keyof EnergyLedger, string, number][] = [
  ['initial', 'At the start', 1],
  ['torqueWork', 'Work of torques', 1],
  ['driveWork', 'Work of drives', 1],
  ['forceWork', 'Work of forces', 1],
  ['servoWork', 'Work of servos', 1],
  ['eventWork', 'Events and edits', 1],
  ['dampingLoss', 'Damping', -1],
  ['dragLoss', 'Drag', -1],
  ['frictionLoss', 'Dry friction', -1],
  ['impactLoss', 'Impacts', -1],
  ['restingLoss', 'Resting contacts', -1],
  ['correction', 'Overlap correction', 1],
];

export function energyCard(session: Session) {
  const [kinetic, potential] = [reading('Kinetic'), reading('Potential')];
  const [total, balance] = [reading('Total now'), reading('Unaccounted for')];
  const springs = reading('Of that, in springs');
  const terms = TERMS.map(([field, label, sign]) => ({ field, sign, ...reading(label) }));
  const kineticBar = element('i');
  const bar = element('div', { class: 'energy-bar' }, kineticBar);
  kinetic.row.className = 'energy-kinetic';
  potential.row.className = 'energy-potential';
  total.row.className = 'panel-sum';
  balance.value.id = 'energy-balance';

  function update(): void {
    const energy = session.state?.energy;
    if (!energy) return;
    const totalJoules = energy.kinetic + energy.potential + energy.spring;
    const accountedJoules = terms.reduce((sum, { field, sign }) => sum + sign * energy[field], 0);
    setText(kinetic.value, `${compact(energy.kinetic, 4)} J`);
    setText(potential.value, `${compact(energy.potential + energy.spring, 4)} J`);
    setText(springs.value, `${compact(energy.spring, 4)} J`);
    springs.row.classList.toggle('panel-nil', energy.spring === 0);
    setText(total.value, `${compact(totalJoules, 4)} J`);
    setText(balance.value, `${compact(totalJoules - accountedJoules, 4)} J`);
    for (const { field, sign, row, value } of terms) {
      setText(value, `${compact(sign * energy[field], 4)} J`);
      row.classList.toggle('panel-nil', energy[field] === 0);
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
    springs.row,
    balance.row,
  );
  return { card: card('energy', 'Energy ledger', shares, bar, ledger), update };
}
