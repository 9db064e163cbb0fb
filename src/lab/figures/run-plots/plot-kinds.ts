export const PLOT_KINDS = [
  'angle',
  'phase',
  'energy',
  'path',
  'section',
  'length',
  'stretch',
  'tension',
  'current',
] as const;
export type PlotKind = (typeof PLOT_KINDS)[number];
