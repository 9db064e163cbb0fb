import { byId, onClick } from '../dom.js';
import type { Scene } from '../scene/scene.js';
import type { Shortcut } from './keyboard-shortcuts.js';

const ZOOM_FACTOR = 1.4;

export function mountViewControls(scene: Scene): Shortcut[] {
  const zoomIn = () => scene.zoom(ZOOM_FACTOR);
  const zoomOut = () => scene.zoom(1 / ZOOM_FACTOR);
  const showAll = () => scene.fit('everything');
  onClick('zoom-in', zoomIn);
  onClick('zoom-out', zoomOut);
  onClick('show-all', showAll);
  const toggleTrails = () => (byId('trails', HTMLElement).ariaPressed = String(scene.toggleTrails()));
  onClick('trails', toggleTrails);
  return [
    { label: '+ −', meaning: 'Zoom', keys: { '+': zoomIn, '=': zoomIn, '-': zoomOut } },
    { label: 'F', meaning: 'Show all', keys: { f: showAll } },
    { label: 'W', meaning: 'Trails on or off', keys: { w: toggleTrails } },
    // The element in focus handles these.
    { label: '← → ↑ ↓', meaning: 'Pan the scene or move along the timeline, whichever has the focus', keys: {} },
  ];
}
