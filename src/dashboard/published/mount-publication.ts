// What a published page has in place of the cluster: its own scene, its links, and `window.pendulum`.
import { messageOf, PendulumError } from '../../core/basics/errors.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import type { RunResult } from '../../lab/runs/types.js';
import { mountShare } from '../controls/share.js';
import { FileMemory } from '../editing/file-extras.js';
import type { SceneHistory } from '../editing/scene-history.js';
import { post } from '../link/master-link.js';
import { readScenario } from '../link/read-pages.js';
import type { LiveSession } from '../live-session.js';
import { clearNotices, showNotice } from '../notices.js';
import { withHiddenMasked } from '../page-mode.js';
import { keepChanges, keptLink } from './kept-changes.js';
import { fileOfLink, holdsChanges, linkToChanges } from './links/change-link.js';
import { publishedFile } from './published-file.js';
import { mountSandboxAids } from './sandbox-aids.js';
import { ThreadClient } from '../threads/thread-calls.js';

declare global {
  interface Window {
    /** For a course page's own script. `run` goes from 0 to `maxTime`, and leaves alone the run that is shown. */
    pendulum: { run(): Promise<RunResult> };
  }
}

const refuseLink = (error: unknown): void =>
  showNotice(`The link was not opened: ${withHiddenMasked(messageOf(error)).split('\n')[0]}.`, 'danger', 'file');

/** Before anything is shown, so that there is no empty scene to see, or to undo to. */
async function begin(session: LiveSession, history: SceneHistory): Promise<void> {
  async function load(file: ScenarioFile): Promise<void> {
    const [grant] = await Promise.all([post('GetAccess', {}), post('LoadScenario', { scenario: file.scenario })]);
    const scenario = await readScenario({ call: post });
    session.grant = grant;
    session.show(DEFAULT_SIMULATION);
    history.steps.latest.keep(FileMemory.of(file, scenario), scenario);
  }
  const link = keptLink() ?? location.hash;
  if (holdsChanges(link)) await fileOfLink(link).then(load).catch(refuseLink);
  if (session.simulation === undefined) await load(publishedFile());
}

export function mountPublication(
  session: LiveSession,
  history: SceneHistory,
  { whenSlidersRest, onLoaded }: { whenSlidersRest: () => Promise<unknown>; onLoaded: () => void },
): void {
  const begun = begin(session, history);
  begun.catch((error: unknown) => session.fail(new PendulumError('INTERNAL', messageOf(error))));
  let followed: Promise<unknown> = begun;
  const whenSettled = () => followed.then(whenSlidersRest);

  function follow(link: string): void {
    if (!holdsChanges(link)) return;
    clearNotices('file');
    followed = followed.then(() =>
      fileOfLink(link)
        .then((file) => history.load(file))
        .then(onLoaded, refuseLink),
    );
  }
  addEventListener('hashchange', () => follow(location.hash));
  addEventListener('paste', ({ target, clipboardData }) => {
    if (!(target instanceof Element && target.closest('input:not([type=range]), textarea')))
      follow(clipboardData?.getData('text') ?? '');
  });
  const share = () => whenSettled().then(() => linkToChanges(history));
  mountShare(session, share);
  keepChanges(session, async () => (await share())[0]);
  mountSandboxAids();

  const runs = new ThreadClient('background');
  window.pendulum = {
    async run() {
      await whenSettled();
      return (await runs.call('runScenario', (await history.read()).scenario)) as RunResult;
    },
  };
}
