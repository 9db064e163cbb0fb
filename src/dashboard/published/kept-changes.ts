// A student's changes outlast a reload, in the tab's history entry, which a sandboxed frame has too.
import * as z from 'zod';
import { changeGuard } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { publication } from '../page-mode.js';

/** Browsers refuse a page that writes its history many times a second. */
const REST_MS = 300;

const keptSchema = z.object({ link: z.string(), edition: z.string() });
/** Changes to an earlier edition of the file would hide what its author has just published. */
const edition = JSON.stringify(publication);

export function keptLink(): string | undefined {
  const kept = keptSchema.safeParse(history.state).data;
  return kept?.edition === edition ? kept.link : undefined;
}

export function keepChanges(session: LiveSession, linkToChanges: () => Promise<string>): void {
  const whenScenarioChanges = changeGuard();
  let opened: string | undefined;
  let isChanged = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function keep(): Promise<void> {
    const link = await linkToChanges();
    // Back may have led to the list of examples, which has an entry of its own.
    if (history.state !== null || !document.querySelector('#gallery[open]'))
      history.replaceState({ link, edition }, '');
  }
  session.onChange(() =>
    whenScenarioChanges(session.scenario, () => {
      if (!session.scenario) return;
      isChanged ||= (opened ??= JSON.stringify(session.scenario)) !== JSON.stringify(session.scenario);
      clearTimeout(timer);
      // A scene too large for a link is not kept, and neither is the one before it.
      if (isChanged) timer = setTimeout(() => void keep().catch(() => history.replaceState({}, '')), REST_MS);
    }),
  );
}
