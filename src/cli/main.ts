#!/usr/bin/env node
import './require-node.js';
import { runCommandLine } from './command-line.js';
import { quietenClosedPipes } from './output/destination.js';

quietenClosedPipes();
await runCommandLine(process.argv.slice(2));
