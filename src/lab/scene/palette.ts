export const SERIES_COUNT = 8;

export const seriesOf = (id: number): number => id % SERIES_COUNT;

export type Palette = Record<'scene' | 'grid' | 'border' | 'text' | 'muted' | 'danger' | 'warn' | 'font', string> & {
  series: string[];
};
