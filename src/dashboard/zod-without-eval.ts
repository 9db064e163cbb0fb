// Import it before any schema. Zod would try `new Function`, which the page's security policy reports as a violation.
import { config } from 'zod';

config({ jitless: true });
