/** A part's own state at the start of the leg, at its end, and where stop-and-reset returns to. */
export class Cell {
  start = 0;
  end = 0;
  home = 0;
}

export type Stage = keyof Cell;

/** The parts' own states, by slot and field. One that has no cell is 0. They outlast the mechanisms that use them. */
export class OwnStateCells {
  private readonly bySlot = new Map<number, Map<string, Cell>>();

  cellOf(slot: number, field: string): Cell {
    const cells = this.bySlot.get(slot) ?? new Map<string, Cell>();
    const cell = cells.get(field) ?? new Cell();
    this.bySlot.set(slot, cells.set(field, cell));
    return cell;
  }

  startOf(slot: number, field: string): number {
    return this.bySlot.get(slot)?.get(field)?.start ?? 0;
  }

  copy(slot: number, from: Stage, to: Stage): void {
    for (const cell of this.bySlot.get(slot)?.values() ?? []) cell[to] = cell[from];
  }

  /** At the start of the leg. */
  zero(slot: number): void {
    for (const cell of this.bySlot.get(slot)?.values() ?? []) cell.start = 0;
  }

  forget(slot: number): void {
    this.bySlot.delete(slot);
  }

  /** Those that are not 0, in an order that does not depend on how they came about. */
  list(stage: Stage): [slot: number, field: string, value: number][] {
    return [...this.bySlot]
      .flatMap(([slot, cells]) =>
        [...cells].map(([field, cell]): [number, string, number] => [slot, field, cell[stage]]),
      )
      .filter(([, , value]) => value !== 0)
      .sort((p, q) => p[0] - q[0] || (p[1] < q[1] ? -1 : 1));
  }
}
