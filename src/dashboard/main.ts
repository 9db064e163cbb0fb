import './theme.css';
import './layout.css';
import { mountEditor } from './controls/editor.js';
import { mountKeys } from './controls/keys.js';
import { mountRules } from './controls/rules.js';
import { mountScenarios } from './controls/scenarios.js';
import { followAddress, mountShare } from './controls/share.js';
import { mountSignIn } from './controls/sign-in.js';
import { mountSimulationPicker } from './controls/simulation-picker.js';
import { mountStatus } from './controls/status.js';
import { mountTheme } from './controls/theme.js';
import { mountTransport } from './controls/transport.js';
import { mountViewControls } from './controls/view.js';
import { byId } from './dom.js';
import { LiveSession } from './live-session.js';
import { mountCluster } from './panels/cluster.js';
import { mountInstruments } from './panels/instruments.js';
import { mountTimeline } from './panels/timeline.js';
import { Scene } from './scene/scene.js';

// First, because the scene and the charts read its colours.
const themeShortcuts = mountTheme();
const session = new LiveSession();
const scene = new Scene(byId('scene', HTMLCanvasElement), session);

mountStatus(session);
mountSimulationPicker(session);
mountScenarios(session, () => scene.fit('legibly'));
mountShare(session);
mountKeys([
  ...mountTransport(session),
  ...mountRules(session),
  ...mountEditor(session),
  ...mountViewControls(scene),
  ...themeShortcuts,
]);
mountTimeline(byId('timeline-root', HTMLElement), session);
mountCluster(byId('cluster-root', HTMLElement), session);
mountInstruments(byId('instruments-root', HTMLElement), session);

void mountSignIn().then(() => followAddress(session));
