export const PLOT_KINDS = [
  'angle',
  'phase',
  'energy',
  'path',
  'section',
  'spectrum',
  'length',
  'stretch',
  'tension',
  'current',
] as const;
export type PlotKind = (typeof PLOT_KINDS)[number];
