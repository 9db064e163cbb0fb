// The formulas that `run` and `sweep` take as questions.
import { InvalidArgumentError } from 'commander';
import { badInput } from '../../core/basics/errors.js';
import type { SectionAxes } from '../../lab/questions/section-axes.js';
import type { StartingEnergy } from '../../lab/questions/starting-energy.js';
import { option } from '../args/typed-parameters.js';
import { decimal } from '../args/value-parsers.js';

export interface RunQuestions extends StartingEnergy, SectionAxes {
  until?: string;
  sectionAt?: string;
  lyapunov?: boolean;
}

function onlyFormula(text: string, earlier?: string): string {
  if (earlier === undefined) return text;
  throw new InvalidArgumentError(
    `It takes one formula; for the moment at which either is first above 0, give "max(${earlier}, ${text})".`,
  );
}

export const QUESTION_OPTIONS = {
  until: option(
    'formula',
    'end the run where this rises through 0, as "abs(angle[1]) - pi" does at a flip',
    onlyFormula,
  ),
  sectionAt: option('formula', 'give the state wherever this rises through 0', onlyFormula),
  plotX: option(
    'formula',
    "what that section's figure has across (default: the angle of a body that it leaves free)",
    String,
  ),
  plotY: option('formula', "what it has upward (default: that body's angular velocity)", String),
  energy: option('J', 'start with this total energy, by solving one velocity for its greater root', (text) =>
    decimal(text.replace(/\s*J$/, '')),
  ),
  solve: option(
    'field',
    "that velocity, such as 1.angularVelocity or cart.ID.velocity (default: the only pendulum's)",
    String,
  ),
};

export function requireSectionToPlot({
  plotX,
  plotY,
  sectionAt,
  figure,
  plot = 'section',
}: RunQuestions & { figure?: string; plot?: string }): void {
  if ((plotX ?? plotY) !== undefined && (sectionAt === undefined || figure === undefined || plot !== 'section'))
    throw badInput(
      `${plotX === undefined ? '--plot-y' : '--plot-x'} needs --section-at, and a --figure of that section`,
    );
}
