/** In the field's own unit. */
export interface Slider {
  /** As a sweep names it. */
  field: string;
  min: number;
  max: number;
  step?: number;
  label?: string;
}

/** What a page shows with a scene. None of it changes the motion. */
export interface Presentation {
  title?: string;
  description?: string;
  /** Absent while it is empty. */
  sliders?: Slider[];
}
