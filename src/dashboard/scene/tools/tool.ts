export interface Tool {
  name: string;
  /** What it shows in words, while it is on. */
  panel?: HTMLElement;
  setOn(isOn: boolean): void;
}
