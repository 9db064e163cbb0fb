// Whether this is the dashboard or a published page, and what its publisher chose.
import { hides, type Publication, PUBLICATION_ID } from '../lab/publish/publication.js';

const json = typeof document === 'undefined' ? undefined : document.getElementById(PUBLICATION_ID)?.textContent;
export const publication = json ? (JSON.parse(json) as Publication) : undefined;
const hiddenFields = publication?.hiddenFields ?? [];

export const pageMode = {
  isPublished: publication !== undefined,
  isGallery: publication !== undefined && publication.scenarioText === undefined,
  isLocked: publication?.isLocked ?? false,
  hiddenFields,
  /** For a download's name. A published page's simulation has none that its user knows. */
  fileStemOf: (simulation: string): string => (publication ? document.title : simulation),
  /** As `('pendulum', 0, 'gravity')`, `('parameters', undefined, 'gain')` or `('scenario', undefined, 'restitution')`. */
  isHidden: (noun: string, id: string | number | undefined, field: string): boolean =>
    hiddenFields.some((hidden) => hides(hidden, noun, id, field)),
};

const hiddenWords = hiddenFields.map(({ field }) => field.split('.').at(-1)?.toLowerCase() ?? field);

/** The engine's messages quote the values of the fields that they name. */
export const namesHiddenField = (message: string): boolean =>
  message
    .toLowerCase()
    .split(/\W+/)
    .some((word) => hiddenWords.includes(word));

export const withHiddenMasked = (message: string): string =>
  namesHiddenField(message) ? message.replaceAll(/(?<![\w[.])\d+(\.\d+)?(e[+-]?\d+)?/g, '…') : message;
