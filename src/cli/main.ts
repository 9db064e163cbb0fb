#!/usr/bin/env node
import './require-node.js';
import { runCommandLine } from './run-command-line.js';
import { quietenClosedPipes } from './output/file-or-stdout.js';

quietenClosedPipes();
await runCommandLine(process.argv.slice(2));
