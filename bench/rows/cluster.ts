// A durable simulation on the real cluster that the environment names.
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { readSettings } from '../../dist/cluster/supervisor/settings/settings.js';
import { createOn } from './on-master.js';

export const create = (pendulums) => createOn(connectMaster(readSettings(process.env).masterAddress), pendulums, true);
