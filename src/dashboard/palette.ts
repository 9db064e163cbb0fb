const SERIES_COUNT = 8;

export const seriesOf = (id: number): number => id % SERIES_COUNT;

/** For a style, where it follows the theme by itself. */
export const seriesColour = (id: number | undefined): string =>
  id === undefined ? 'var(--border)' : `var(--series-${seriesOf(id)})`;

export type Palette = Record<'scene' | 'grid' | 'border' | 'text' | 'muted' | 'danger' | 'warn' | 'font', string> & {
  series: string[];
};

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
