// Checks a scenario and its publisher's choices, and says what a page cannot do with them.
import { badInput } from '../../core/basics/errors.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { fileText } from '../../core/scenario/file/write-scenario.js';
import { Resolver } from '../../core/scenario/fill-defaults.js';
import { describeValue, parse } from '../../core/scenario/input-checks.js';
import {
  missingOwnerOf,
  parseTargetOfRun,
  pendulumIdsIn,
  shadowingWarnings,
} from '../../core/scenario/parse-field-path.js';
import { acceptedWithSliders } from '../../core/scenario/scenario-problems.js';
import { type ScenarioInput, scenarioSchema } from '../../core/scenario/schema.js';
import { type HiddenField, hides, overlap, type Publication } from './publication.js';

export interface PublishOptions {
  /** The page has only the student's view, and its links carry only the sliders. */
  locked?: boolean;
  /** Fields, as a sweep names them, whose values the page does not show. Its source still holds them. */
  hide?: string[];
}

export type PublishedFile = Pick<ScenarioFile, 'scenario' | 'writtenUnits'>;

const slidersOn = (hidden: HiddenField, scenario: ScenarioInput) =>
  (scenario.sliders ?? []).filter(({ field }) => {
    const target = parseTargetOfRun(field, scenario);
    return !('problem' in target) && overlap(hidden, target);
  });

function hiddenFieldOf(text: string, scenario: ScenarioInput): HiddenField {
  const refusal = (problem: string) => badInput(`--hide ${describeValue(text)}: ${problem}`);
  const target = parseTargetOfRun(text, scenario);
  if ('problem' in target) throw refusal(target.problem);
  const missing = missingOwnerOf(scenario, target);
  if (missing !== undefined) throw refusal(missing);
  const slider = slidersOn(target, scenario).at(0);
  if (slider) throw refusal(`the slider on ${slider.field} would show it; remove that slider, or hide something else`);
  const { name, field, owner, partId } = target;
  return { name, field, owner, partId };
}

/** A pivot whose height is not given is as high as its pendulum is long. */
function pivotsTelling(hiddenFields: HiddenField[], scenario: ScenarioInput): HiddenField[] {
  const { defaults, pendulums = [] } = scenario;
  return pendulumIdsIn(scenario)
    .filter((_, place) => (pendulums[place].pivotY ?? defaults?.pivotY) === undefined)
    .filter((id) => hiddenFields.some((hidden) => hides(hidden, 'pendulum', id, 'length')))
    .map((id) => ({ name: `${id}.pivotY`, field: 'pivotY', owner: id }));
}

function whatCannotWork({ participants = [], control = {}, maxTime }: ScenarioInput): string[] {
  const setting = (['lockstep', 'mqtt'] as const).find((name) => control[name]);
  return [
    participants.length > 0 && `participants (${participants.join(', ')}) cannot reach a page, which waits for none`,
    setting &&
      `control.${setting} is set, but no controller can reach a page, which runs without one; write its law as a formula in forces`,
    maxTime === 0 && 'maxTime is 0, which runs without end, so window.pendulum.run() will refuse',
  ].filter((warning) => typeof warning === 'string');
}

/** With no file, it is the gallery. A file's comments and expectations, which may hold the answers, are left out. */
export function prepare(
  file: PublishedFile | undefined,
  { locked: isLocked = false, hide = [] }: PublishOptions,
): { publication: Publication; title: string; warnings: string[] } {
  if (!file) {
    if (hide.length > 0) throw badInput('--hide needs a scenario; a gallery hides nothing');
    return { publication: { isLocked, hiddenFields: [] }, title: 'Pendulum gallery', warnings: [] };
  }
  const { scenario, writtenUnits } = file;
  const { warnings } = acceptedWithSliders(parse(scenarioSchema, scenario, 'the scenario'), Resolver.trustingUnits());
  const named = hide.map((text) => hiddenFieldOf(text, scenario));
  const hiddenFields = [...named, ...pivotsTelling(named, scenario)];
  const title = scenario.title?.trim() ?? '';
  return {
    publication: { scenarioText: fileText({ scenario, writtenUnits }, 'yaml'), isLocked, hiddenFields },
    title: title === '' ? 'Pendulum cluster' : title,
    warnings: [...warnings, ...hide.flatMap((text) => shadowingWarnings(scenario, text)), ...whatCannotWork(scenario)],
  };
}
