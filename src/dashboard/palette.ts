import { type Palette, SERIES_COUNT, seriesOf } from '../lab/scene/palette.js';

/** For a style, where it follows the theme by itself. */
export const seriesColour = (id: number | undefined): string =>
  id === undefined ? 'var(--border)' : `var(--series-${seriesOf(id)})`;

export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  const read = (name: string) => style.getPropertyValue(`--${name}`);
  return {
    scene: read('scene'),
    grid: read('grid'),
    border: read('border'),
    text: read('text'),
    muted: read('muted'),
    danger: read('danger'),
    warn: read('warn'),
    font: `11px ${read('mono')}`,
    series: Array.from({ length: SERIES_COUNT }, (_, index) => read(`series-${index}`)),
  };
}

export function onThemeChange(listener: () => void): void {
  new MutationObserver(listener).observe(document.documentElement, { attributeFilter: ['data-theme'] });
}
