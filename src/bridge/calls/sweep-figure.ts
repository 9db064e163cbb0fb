import { PendulumError } from '../../core/basics/errors.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import type { WrittenUnits } from '../../core/scenario/expect/verdict.js';
import { svgOf } from '../../lab/figures/figure.js';
import { type Quantity, quantityOf } from '../../lab/questions/section-axes.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';
import { chosenFigureReport } from '../../lab/sweeps/choose-figure.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import { formulasOf } from '../../lab/sweeps/options.js';
import type { Report } from '../../lab/sweeps/report-interface.js';
import type { Row } from '../../lab/sweeps/result-rows.js';
import type { Sweep } from '../../lab/sweeps/sweep.js';
import { inOptionNames } from '../../library/flags-to-option-names.js';

/** Drawn as the runs come. Nobody has asked for it yet, so a sweep that can have none goes on, and keeps the reason. */
export class SweepFigure {
  private report: Report | undefined;
  private outcome: { svg?: string; refusal?: string } = {};

  constructor(runs: Sweep, writtenUnits: WrittenUnits | undefined, plotted: Quantity[] | undefined) {
    this.attempt(() => {
      const { options } = runs.plan;
      const { world } = new LocalEngine(runs.firstScenario).simulation;
      const formulas = formulasOf(options).map((text) => quantityOf(text, world));
      const units = ShownUnits.of(writtenUnits, ...runs.axes.map(({ typedUnit }) => typedUnit));
      this.report = chosenFigureReport(runs, options, { units, formulas, plotted }, (figure, warnings) => {
        this.outcome = { svg: svgOf({ ...figure, notes: [...(figure.notes ?? []), ...warnings] }) };
      });
    });
  }

  add(point: GridPoint, rows: Row[]): void {
    this.attempt(() => this.report?.add(point, rows));
  }

  finish() {
    this.attempt(() => this.report?.finish(true));
    return this.outcome;
  }

  private attempt(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof PendulumError)) throw error;
      [this.report, this.outcome] = [undefined, { refusal: inOptionNames(error.message) }];
    }
  }
}
