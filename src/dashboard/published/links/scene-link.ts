// What an unlocked page's link carries: the whole scene, but for the hidden values, which the page puts back.
import { type Event, subjectOf } from '../../../core/model/event-kinds.js';
import type { Scenario } from '../../../core/model/scenario.js';
import { parseScenario, type ScenarioFile } from '../../../core/scenario/file/scenario-file.js';
import { briefly, fileText } from '../../../core/scenario/file/write-scenario.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { derivedIn, withoutDerived } from '../../editing/derived-fields.js';
import { itemsOf } from '../../editing/editable-items.js';
import { digestOf, type FileMemory } from '../../editing/file-extras.js';
import { withoutHidden } from '../../editing/without-hidden.js';
import { pageMode } from '../../page-mode.js';
import { publishedFile, resolved } from '../published-file.js';
import { withHidden } from './with-hidden.js';

const { hiddenFields } = pageMode;

/** An event can hold a hidden value or set one, so the page's own events stand, for the things that are left. */
const withoutEvents = (scenario: ScenarioInput): ScenarioInput =>
  hiddenFields.length > 0 ? { ...scenario, events: [] } : scenario;

function completed(scenario: ScenarioInput): ScenarioInput {
  if (hiddenFields.length === 0) return scenario;
  const file = publishedFile();
  const published = resolved(file);
  const source = withoutEvents(withoutDerived(published, derivedIn(file.scenario)));
  const bodies = withHidden(withoutEvents(scenario), source, hiddenFields);
  const edited = resolved({ scenario: bodies });
  const isLeft = (event: Event) => {
    const { noun, id: subjectId } = subjectOf(event) ?? {};
    if (!noun || noun === 'parameter') return true;
    const isIn = (scene: Scenario) => itemsOf(scene, noun).some(({ id }) => id === subjectId);
    return isIn(edited) || !isIn(published);
  };
  return { ...bodies, events: published.events.filter(isLeft) };
}

function isRestored(shown: ScenarioInput, whole: ScenarioInput): boolean {
  try {
    return digestOf(resolved({ scenario: completed(shown) })) === digestOf(resolved({ scenario: whole }));
  } catch {
    // A new thing lacks a hidden field that has no default.
    return false;
  }
}

export function sceneLinkOf(scenario: Scenario, memory: FileMemory): string {
  const whole = { ...withoutDerived(scenario, memory.derived), defaults: briefly(scenario).defaults };
  const shown = withoutHidden(withoutEvents(whole), hiddenFields);
  if (hiddenFields.length > 0 && !isRestored(shown, whole))
    throw new Error(
      'This scene differs from the published one in its events or in a hidden value, which a link cannot carry.',
    );
  return fileText({ scenario: shown, writtenUnits: memory.unitsFor(scenario) }, 'yaml');
}

export function fileOfSceneLink(text: string): ScenarioFile {
  const file = parseScenario(text, 'its scene');
  return { ...file, scenario: completed(file.scenario) };
}
