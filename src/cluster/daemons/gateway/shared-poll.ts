/** Callers share the look that is under way or ended within `freshMs`, so its cost does not grow with their number. */
export function sharedLook<Result>(look: () => Promise<Result>, freshMs: number): () => Promise<Result> {
  let latest: Promise<Result> | undefined;
  return () => (latest ??= look().finally(() => setTimeout(() => (latest = undefined), freshMs).unref()));
}
