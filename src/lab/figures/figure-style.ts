// What may be asked of any figure. It imports no library, so that the CLI starts fast.

export const LOG_SCALES = ['x', 'y', 'colour'] as const;
export type LogScale = (typeof LOG_SCALES)[number];

export interface FigureStyle {
  title?: string;
  log?: LogScale[];
}
