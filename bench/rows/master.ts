// The whole master in this process, with its history and an instance in memory.
import { inProcessMaster } from '../../dist/cli/connect-to-master.js';
import { createOn } from './on-master.js';

export const create = async (pendulums) => createOn(await inProcessMaster(), pendulums, false);
