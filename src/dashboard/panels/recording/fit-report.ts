// A fit in the page's words and units.
import { ShownUnits } from '../../../core/scenario/display-units.js';
import type { Target } from '../../../core/scenario/parse-field-path.js';
import type { Fit } from '../../../lab/fit/fit.js';
import { withUncertainty } from '../../../lab/fit/format-fit-numbers.js';
import { isInPixels } from '../../../lab/fit/parameters.js';
import { element } from '../../dom.js';
import { shownUnitOf } from '../../editing/unit-choice.js';
import { reading } from '../card-elements.js';
import { hidesAnyOf } from '../hidden-fields.js';

/** The boxes that stand for the command's options. */
export const OPTIONS = {
  free: 'Fields to find',
  time: 'Time column',
  angle: 'Angle column',
  velocity: 'Angular velocity column',
  acceleration: 'Acceleration column',
  x: 'x column',
  y: 'y column',
  'time-unit': 'Time unit',
  unit: 'Unit',
  'frame-rate': 'Frames a second',
  'counts-per-turn': 'Counts a turn',
  sheet: 'Sheet',
  run: 'Run',
  from: 'From (s)',
  to: 'To (s)',
};

/** The lab's messages name the command's options. */
export function inPagesWords(message: string): string {
  const labels: Partial<Record<string, string>> = OPTIONS;
  return message.replace(/(?<![\w-])--([a-z-]+)/g, (option, name: string) =>
    labels[name] ? `“${labels[name]}”` : option,
  );
}

export const warningsOf = (warnings: string[]): HTMLElement[] =>
  warnings.map((warning) => element('p', { class: 'panel-note fit-warning' }, inPagesWords(warning)));

/** A fit always finds how the swing began, even where that is hidden. */
export const isHidden = (target: Target | undefined): boolean => target !== undefined && hidesAnyOf([target.field]);

export function valuesOf({ parameters, targets }: Fit): HTMLElement {
  const rows = parameters
    .filter((_, at) => !isHidden(targets.at(at)))
    .map((parameter) => {
      const { row, value } = reading(parameter.name);
      value.textContent = withUncertainty(
        parameter,
        new ShownUnits(parameter.unit && !isInPixels(parameter.unit) ? shownUnitOf(parameter.unit).name : undefined),
      );
      return row;
    });
  return element('dl', { class: 'panel-readings' }, ...rows);
}
