// One button on the scene, with the instruments behind it. Their readings go below the scene, so as to cover none of it.
import './tools.css';
import { byId, element } from '../../dom.js';
import type { SceneHistory } from '../../editing/scene-history.js';
import type { LiveSession } from '../../live-session.js';
import type { Scene } from '../scene.js';
import { ArrowTool } from './arrow-tool.js';
import { modeList } from './mode-list.js';
import { Ruler } from './ruler.js';
import { stopwatch } from './stopwatch.js';
import type { Tool } from './tool.js';

export function mountTools(scene: Scene, session: LiveSession, history: SceneHistory): void {
  const redraw = () => scene.requestFrame();
  const [arrows, ruler] = [new ArrowTool(session, redraw), new Ruler(redraw)];
  const watch = stopwatch(session, () => scene.drawnSeconds);
  for (const overlay of [arrows, ruler, watch]) scene.addOverlay(overlay);
  const tools: Tool[] = [arrows, modeList(session, history, () => scene.fit('legibly')), watch, ruler];

  const opener = element('button', { id: 'tools', 'aria-expanded': 'false', 'aria-controls': 'tool-menu' }, 'Tools');
  const menu = element('div', { id: 'tool-menu', role: 'group', 'aria-label': 'Tools', hidden: '' });
  const setOpen = (isOpen: boolean) => {
    menu.hidden = !isOpen;
    opener.ariaExpanded = String(isOpen);
  };
  for (const tool of tools) {
    const button = element(
      'button',
      { id: `tool-${tool.name.replace(/.* /, '').toLowerCase()}`, 'aria-pressed': 'false' },
      tool.name,
    );
    button.addEventListener('click', () => {
      const isByKey = document.activeElement === button;
      const isOn = button.ariaPressed !== 'true';
      button.ariaPressed = String(isOn);
      if (tool.panel) tool.panel.hidden = !isOn;
      tool.setOn(isOn);
      setOpen(false);
      // After a pointer's click Space is for the run, and not for this menu.
      if (isByKey) opener.focus();
    });
    menu.append(button);
    if (tool.panel) tool.panel.hidden = true;
  }
  const picker = element('div', { class: 'tool-picker' }, opener, menu);
  opener.addEventListener('click', () => setOpen(opener.ariaExpanded !== 'true'));
  picker.addEventListener('keydown', ({ key }) => key === 'Escape' && setOpen(false));
  addEventListener('pointerdown', (event) => event.composedPath().includes(picker) || setOpen(false));
  const viewport = byId('scene', HTMLCanvasElement).closest('.viewport');
  viewport?.querySelector('.zoom')?.prepend(picker);
  viewport?.after(element('div', { class: 'tool-panels' }, ...tools.flatMap(({ panel }) => panel ?? [])));
}
