import { createRequire } from 'node:module';
import type { Font } from 'fontkit';
import { badInput } from '../../core/basics/errors.js';

/** Figures have a font of their own, since a server may have none. */
export const FONT_PATH = createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf');

/** A letter that the font lacks would be drawn as an empty box. */
export async function requireDrawable(title: string | undefined): Promise<void> {
  if (title === undefined) return;
  const font = (await import('fontkit')).openSync(FONT_PATH) as Font;
  const letters = new Set(title.match(/[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/gu));
  const missing = [...letters].filter((letter) => !font.hasGlyphForCodePoint(letter.codePointAt(0) ?? 0));
  if (missing.length > 0)
    throw badInput(`--title has ${missing.join(' ')}, which the font lacks; an .svg figure can use its viewer's fonts`);
}
