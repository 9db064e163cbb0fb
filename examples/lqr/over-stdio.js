// The controller as a program for `--controller`: a sample comes as a line of JSON, and its command goes as one.
import { createInterface } from 'node:readline';
import { createController } from './controller.js';

const answer = createController();

for await (const line of createInterface({ input: process.stdin }))
  console.log(JSON.stringify(answer(JSON.parse(line))));
