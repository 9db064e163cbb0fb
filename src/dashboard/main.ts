import './zod-without-eval.js';
import './theme.css';
import './layout.css';
import './notices.css';
import './scene/stage.css';
import './editing/editor.css';
import './controls/dialogs.css';
import './controls/emergency.css';
import { mountRights } from './controls/rights.js';
import { mountSignIn } from './controls/sign-in.js';
import { mountEditedRunOffer } from './controls/edited-run-offer.js';
import { mountEmergency } from './controls/emergency-stop.js';
import { mountKeys } from './controls/keyboard-shortcuts.js';
import { mountRules } from './controls/run-rules.js';
import { mountScenarios } from './controls/examples-open-save.js';
import { clusterLink, mountShare } from './controls/share.js';
import { mountSimulationManager } from './controls/simulation-manager.js';
import { mountSimulationPicker } from './controls/simulation-picker.js';
import { mountStatus } from './controls/status-line.js';
import { mountTheme } from './controls/theme.js';
import { mountTransport } from './controls/play-controls.js';
import { mountViewControls } from './controls/view-controls.js';
import { byId } from './dom.js';
import { mountEditor } from './editing/editor.js';
import { SceneHistory } from './editing/scene-history.js';
import { showAnglesIn } from './editing/unit-choice.js';
import { mountAbout } from './lesson/about.js';
import { mountSliders } from './lesson/sliders.js';
import { mountStudentView, onlyInEditor } from './lesson/student-view.js';
import { followAddress } from './link/page-address.js';
import { LiveSession } from './live-session.js';
import { mountCluster } from './panels/cluster/cluster-panel.js';
import { mountInstruments } from './panels/mount-cards.js';
import { mountTimeline } from './panels/timeline/timeline.js';
import { pageMode } from './page-mode.js';
import { mountPublication } from './published/mount-publication.js';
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
const whenSlidersRest = mountSliders(session, history);
mountStatus(session);
mountEditedRunOffer(session, history);
const showWhole = () => scene.fit('legibly');
mountScenarios(session, history, showWhole);
mountTools(scene, session, history);
mountKeys([
  ...mountTransport(session, history),
  ...onlyInEditor([...mountRules(session, history), ...mountEditor(session, history)]),
  ...mountViewControls(scene),
  ...themeShortcuts,
]);
mountTimeline(byId('timeline-root', HTMLElement), session, history);
mountInstruments(byId('instruments-root', HTMLElement), session, history);

mountRights(session);

if (pageMode.isPublished) mountPublication(session, history, { whenSlidersRest, onLoaded: showWhole });
else {
  mountEmergency(session);
  mountSimulationPicker(session);
  mountSimulationManager(session);
  mountShare(session, () => clusterLink(session, history));
  mountCluster(byId('cluster-root', HTMLElement), session);
  mountSignIn(session);
  addEventListener('hashchange', () => void followAddress(session, { wantsNewCopy: location.hash !== '' }));
  void followAddress(session);
}
