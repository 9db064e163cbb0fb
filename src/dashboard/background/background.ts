import '../zod-without-eval.js';
import { serveJobs } from './jobs.js';

serveJobs();
