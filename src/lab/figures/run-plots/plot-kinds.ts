export const PLOT_KINDS = ['angle', 'phase', 'energy', 'path', 'section'] as const;
export type PlotKind = (typeof PLOT_KINDS)[number];
