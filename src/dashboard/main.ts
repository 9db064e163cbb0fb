import './zod-without-eval.js';
import './theme.css';
import './layout.css';
import './controls/emergency.css';
import { mountAccess } from './controls/sign-in.js';
import { mountEditedRunOffer } from './controls/edited-run-offer.js';
import { mountEmergency } from './controls/emergency-stop.js';
import { mountKeys } from './controls/keyboard-shortcuts.js';
import { mountRules } from './controls/run-rules.js';
import { mountScenarios } from './controls/examples-open-save.js';
import { mountShare } from './controls/share.js';
import { mountSimulationManager } from './controls/simulation-manager.js';
import { mountSimulationPicker } from './controls/simulation-picker.js';
import { mountStatus } from './controls/status-line.js';
import { mountTheme } from './controls/theme.js';
import { mountTransport } from './controls/play-controls.js';
import { mountViewControls } from './controls/view-controls.js';
import { byId } from './dom.js';
import { mountEditor } from './editing/editor.js';
import { SceneHistory } from './editing/undo-history.js';
import { showAnglesIn } from './editing/unit-choice.js';
import { mountAbout } from './lesson/about.js';
import { mountSliders } from './lesson/sliders.js';
import { mountStudentView, onlyInEditor } from './lesson/student-view.js';
import { followAddress } from './link/page-address.js';
import { LiveSession } from './live-session.js';
import { mountCluster } from './panels/cluster-panel.js';
import { mountInstruments } from './panels/mount-cards.js';
import { mountTimeline } from './panels/timeline.js';
import { Scene } from './scene/scene.js';
import { mountTools } from './scene/tools/mount-tools.js';

// First, because the scene and the charts read its colours.
const themeShortcuts = mountTheme();
const session = new LiveSession();
const history = new SceneHistory(session);
const scene = new Scene(byId('scene', HTMLCanvasElement), session, history);

session.onChange(() => showAnglesIn(history.steps.latest.memory.angleUnits));
mountStudentView();
mountAbout(session);
mountSliders(session, history);
mountStatus(session);
mountEmergency(session);
mountEditedRunOffer(session, history);
mountSimulationPicker(session);
mountSimulationManager(session);
mountScenarios(session, history, () => scene.fit('legibly'));
mountShare(session, history);
mountTools(scene, session, history);
mountKeys([
  ...mountTransport(session, history),
  ...onlyInEditor([...mountRules(session, history), ...mountEditor(session, history)]),
  ...mountViewControls(scene),
  ...themeShortcuts,
]);
mountTimeline(byId('timeline-root', HTMLElement), session, history);
mountCluster(byId('cluster-root', HTMLElement), session);
mountInstruments(byId('instruments-root', HTMLElement), session);

mountAccess(session);
addEventListener('hashchange', () => void followAddress(session, { wantsNewCopy: location.hash !== '' }));
void followAddress(session);
