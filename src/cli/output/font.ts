import { createRequire } from 'node:module';

/** Figures have a font of their own, since a server may have none. */
export const FONT_PATH = createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf');
