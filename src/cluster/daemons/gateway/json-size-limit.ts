import { badInput } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';

const [QUOTE, BACKSLASH, COLON, COMMA, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\:,{}[]');
const LIST = -1;

/** Parsing takes up to a hundred times a text's size in memory, and JSON.parse has no limits of its own. */
export function requireModestJson(text: string): void {
  // For each list that is open LIST, and for each object its number of fields so far.
  const open: number[] = [];
  let partCount = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      while (++at < text.length && text.charCodeAt(at) !== QUOTE) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
      // A list counts for its first item, and each further one has a comma.
      if (code === OPEN_LIST || open.at(-1) !== LIST) partCount++;
      if (open.push(code === OPEN_LIST ? LIST : 0) > LIMITS.jsonDepth)
        refuse(`nests more than ${LIMITS.jsonDepth} deep`);
    } else if (code === CLOSE_OBJECT || code === CLOSE_LIST) {
      open.pop();
    } else if (code === COMMA && open.at(-1) === LIST) {
      partCount++;
    } else if (code === COLON && open.length > 0 && ++open[open.length - 1] > LIMITS.jsonFields) {
      refuse(`has an object of more than ${LIMITS.jsonFields} fields`);
    }
    if (partCount > LIMITS.requestParts) refuse(`has more than ${LIMITS.requestParts} objects and list items`);
  }
}

function refuse(excess: string): never {
  throw badInput(`the JSON ${excess}, which is the most allowed`);
}
