import { objectOf } from '../input-checks.js';
import { instrumentUnitErrors } from '../instrument-units.js';
import { Resolver } from '../fill-defaults.js';
import { type EventInput, scenarioSchema } from '../schema.js';
import { fold } from './loose-spelling.js';
import { readTree, badFile } from './locate-messages.js';
import { type Content, parseTree } from './parse-yaml.js';
import type { Node } from './document-tree.js';

const eventFileSchema = objectOf({ events: scenarioSchema.shape.events });

/** Reads one event, a list of them, or such a list under `events`. */
export function parseEventFile(content: Content, fileName: string): { events: EventInput[]; warnings: string[] } {
  const { root, problems } = parseTree(content, fileName);
  if (!root) throw badFile(problems.errors());
  const file = readTree(inFullForm(root), eventFileSchema, problems, ({ events = [] }, written) => {
    const resolver = new Resolver();
    resolver.events(events);
    // Whether a new pendulum is too fast, or has a motor, depends on the simulation's defaults, so the master's word is the last.
    const errors = resolver.errors.concat(instrumentUnitErrors({ events }, written));
    return {
      errors: errors.filter((error) => !/^\S+\.addPendulum(: |\.actuator\.limit .* no motor)/.test(error)),
      warnings: [],
    };
  });
  if (!file || problems.hasErrors) throw badFile(problems.errors());
  return { events: file.events ?? [], warnings: problems.warnings() };
}

function inFullForm(root: Node): Node {
  if (root.kind === 'mapping' && root.entries.some(({ key }) => fold(key) === 'events')) return root;
  const { offset } = root;
  return { kind: 'mapping', offset, entries: [{ key: 'events', offset, value: root }] };
}
