import { byId, changeGuard } from '../dom.js';
import type { LiveSession } from '../live-session.js';

export function mountSimulationPicker(session: LiveSession): void {
  const picker = byId('simulation', HTMLSelectElement);
  const whenNamesChange = changeGuard();
  let listed: string[] = [];

  function draw(): void {
    const names = [...new Set([...listed, session.simulation ?? []].flat())];
    whenNamesChange(names.join(), () => picker.replaceChildren(...names.map((name) => new Option(name))));
    picker.value = session.simulation ?? '';
  }
  function refresh(): void {
    draw();
    if (!session.isConnected && session.failure?.code !== 'NOT_FOUND') return;
    session.call('ListSimulations', {}).then(({ simulations }) => {
      listed = simulations.map(({ simulation }) => simulation);
      draw();
    }, session.report);
  }

  // Nothing announces a new simulation, so look whenever the user is about to choose.
  picker.addEventListener('pointerenter', refresh);
  picker.addEventListener('focus', refresh);
  picker.addEventListener('change', () => session.show(picker.value));
  const whenLinkChanges = changeGuard();
  session.onChange(() =>
    whenLinkChanges([session.simulation, session.isConnected, session.failure?.code].join(), refresh),
  );
}
