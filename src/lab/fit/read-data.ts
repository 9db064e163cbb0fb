// From the files that are to be fitted to their runs, or to a table of periods.
import { isTableOfPeriods, type PeriodChoice } from '../periods/recognise.js';
import { checkChoice, type ColumnChoice } from '../recordings/choose-columns.js';
import type { Table } from '../recordings/find-table.js';
import { contentOf, tablesIn } from '../recordings/open-file.js';
import { type Recording, runsIn } from '../recordings/recording.js';

export interface DataFile {
  content: string | Uint8Array;
  fileName: string;
}

export async function readData(
  files: DataFile[],
  choice: ColumnChoice & PeriodChoice,
  pendulumCount: number,
): Promise<Table | Recording[]> {
  checkChoice(choice);
  const recordings: Recording[] = [];
  for (const { content, fileName } of files) {
    const tables = tablesIn(await contentOf(content, fileName), fileName, choice.sheet);
    const periods = tables.find((table) => isTableOfPeriods(table, choice));
    if (periods) {
      if (files.length > 1 || tables.length > 1)
        throw periods.error(undefined, 'it is a table of periods, which is fitted alone; put all the rows in one');
      return periods;
    }
    recordings.push(...runsIn(tables, choice, pendulumCount));
  }
  return recordings;
}
