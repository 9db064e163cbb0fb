// The package has no types of its own.
declare module 'gifenc' {
  type Colour = number[];
  interface FrameOptions {
    palette?: Colour[];
    /** ms */
    delay: number;
    transparent: boolean;
    transparentIndex: number;
    dispose: number;
  }
  const gifenc: {
    GIFEncoder(): {
      writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
      finish(): void;
      bytes(): Uint8Array;
    };
    quantize(rgba: Uint8Array, mostColours: number): Colour[];
    nearestColorIndex(palette: Colour[], colour: Colour): number;
  };
  export default gifenc;
}
