// The dialog in which simulations are made, copied and deleted, several at once.
import { messageOf } from '../../core/basics/errors.js';
import type { State } from '../../core/model/state-types.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { isClassLinkName, sharedAtMsOf } from '../../cluster/common/timestamped-simulation-names.js';
import { byId, element, onClick, setText } from '../dom.js';
import { ageOf, counted } from '../format.js';
import type { LiveSession } from '../live-session.js';
import { confirmation, onSingleClick } from './double-clicks.js';

const MOST_AT_ONCE = 100;

export function mountSimulationManager(session: LiveSession): void {
  const [dialog, rows] = [byId('simulations-dialog', HTMLDialogElement), byId('simulation-rows', HTMLElement)];
  const [name, count] = [byId('new-name', HTMLInputElement), byId('new-count', HTMLInputElement)];
  const [outcome, deleteButton] = [
    byId('simulations-outcome', HTMLElement),
    byId('delete-simulations', HTMLButtonElement),
  ];
  const boxes = () => [...rows.querySelectorAll('input')];
  const tickedNames = () => boxes().flatMap(({ checked, value }) => (checked ? value : []));
  const ask = confirmation(deleteButton);
  let isConfirming = false;

  function showDeleteButton(): void {
    const ticked = tickedNames().length;
    deleteButton.disabled = ticked === 0;
    setText(deleteButton, isConfirming ? `Delete ${counted(ticked, 'simulation')} for good?` : 'Delete ticked');
  }

  function rowOf({ simulation, phase, pendulumCount }: State): HTMLElement {
    const box = element('input', { type: 'checkbox', value: simulation, 'aria-label': `Tick ${simulation}` });
    const open = element('button', { title: 'Show it' }, simulation);
    open.addEventListener('click', () => {
      session.show(simulation);
      dialog.close();
    });
    const sharedAtMs = sharedAtMsOf(simulation);
    const cells = [
      simulation === DEFAULT_SIMULATION ? '' : box,
      open,
      `${counted(pendulumCount, 'pendulum')}, ${isClassLinkName(simulation) ? 'class link' : phase}`,
      sharedAtMs === undefined ? '' : ageOf(Date.now() - sharedAtMs),
    ];
    return element('tr', {}, ...cells.map((cell) => element('td', {}, cell)));
  }

  async function list(): Promise<void> {
    rows.replaceChildren(...(await session.call('ListSimulations', {})).simulations.map(rowOf));
    isConfirming = false;
    showDeleteButton();
  }

  /** One after the other, up to the first that is refused. */
  async function forEach(names: string[], done: string, act: (simulation: string) => Promise<unknown>): Promise<void> {
    let doneCount = 0;
    let problem = '';
    try {
      for (; doneCount < names.length; doneCount++) await act(names[doneCount]);
    } catch (error) {
      problem = ` Not “${names[doneCount]}”: ${messageOf(error)}.`;
    }
    await list().catch(session.report);
    setText(outcome, `${done} ${counted(doneCount, 'simulation')}.${problem}`);
  }

  function make(act: (simulation: string) => Promise<unknown>): void {
    count.max = String(MOST_AT_ONCE);
    if (!name.reportValidity() || !count.reportValidity()) return;
    const names = Array.from({ length: count.valueAsNumber }, (_, index) => `${name.value}-${index + 1}`);
    void forEach(names.length > 1 ? names : [name.value], 'Made', act);
  }

  onClick('manage', () => {
    setText(outcome, '');
    list().then(() => dialog.showModal(), session.report);
  });
  onSingleClick('create-simulations', () => make((simulation) => session.call('CreateSimulation', { simulation })));
  onSingleClick('copy-simulations', () => make((copy) => session.call('Fork', { name: copy })));
  onClick('tick-shared', () => {
    for (const box of boxes()) box.checked = box.value.startsWith('shared-') && !isClassLinkName(box.value);
    rows.dispatchEvent(new Event('change'));
  });
  rows.addEventListener('change', () => {
    isConfirming = false;
    showDeleteButton();
  });
  deleteButton.addEventListener('click', () => {
    if (isConfirming)
      void forEach(tickedNames(), 'Deleted', (simulation) => session.call('DeleteSimulation', { simulation }));
    else ask();
    isConfirming = !isConfirming;
    showDeleteButton();
  });
}
