import { measureInUnits, type MeasureOptions } from '../../library/measure.js';
import { scenarioIn, type Source, warningsOf } from './scenario-source.js';

export async function measure({ source, options }: { source: Source; options: MeasureOptions }) {
  const file = scenarioIn(source);
  const set = await measureInUnits(file.scenario, options, file.writtenUnits);
  return { ...set, warnings: warningsOf(file, set) };
}
