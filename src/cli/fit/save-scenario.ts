import { extname } from 'node:path';
import { fileText } from '../../core/scenario/file/write-scenario.js';
import { writeOutput } from '../output/file-or-stdout.js';

export async function saveScenario(path: string, file: Parameters<typeof fileText>[0]): Promise<void> {
  await writeOutput(path, fileText(file, extname(path).toLowerCase() === '.json' ? 'json' : 'yaml'));
}
