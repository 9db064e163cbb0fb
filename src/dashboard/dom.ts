import { LIMITS } from '../core/basics/limits.js';

const DOWNLOAD_GRACE_MS = 60_000;

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** Children given as strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  created.append(...children);
  return created;
}

/** Leaves equal text alone, which keeps a selection, and keeps a screen reader from repeating it. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function onClick(id: string, listener: () => void): void {
  byId(id, HTMLButtonElement).addEventListener('click', listener);
}

/** One byte past the limit is enough to refuse it. */
export async function readFile(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, LIMITS.fileBytes + 1).arrayBuffer());
}

export function saveFile(fileName: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element('a', { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}

/** Calls `act` only when the key differs from the last one. */
export function changeGuard(): (key: unknown, act: () => void) => void {
  let lastKey: unknown = Symbol();
  return (key, act) => {
    if (key === lastKey) return;
    lastKey = key;
    act();
  };
}
