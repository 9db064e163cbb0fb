export const KEY_FILE_NAME = 'answer-key.csv';

/** Padded, so that a folder lists them in order. */
export const studentFileName = (number: number, copyCount: number): string =>
  `student-${String(number).padStart(Math.max(2, String(copyCount).length), '0')}.csv`;

/** Of any set. Some file systems ignore case. */
export const isOfAClassSet = (fileName: string): boolean =>
  /^student-\d+\.csv$/i.test(fileName) || fileName.toLowerCase() === KEY_FILE_NAME;
