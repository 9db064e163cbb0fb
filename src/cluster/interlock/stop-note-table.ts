/**
 * A few small values by name, which outlast their process. Writing neither waits for the disk nor needs room on it, and
 * never throws. A Map will do where nothing has to last.
 */
export interface NoteTable<Note> {
  keys(): Iterable<string>;
  get(key: string): Note | undefined;
  set(key: string, note: Note): void;
  delete(key: string): void;
}
