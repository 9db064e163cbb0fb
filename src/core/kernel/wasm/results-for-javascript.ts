// What calls leave for the JavaScript besides `motion`. ../kernel.ts reads them in this order.

class Results {
  /** The ledger's terms that lone pendulums add to. The caller fills them in first. */
  torqueWork!: f64;
  restingLoss!: f64;
  dampingLoss!: f64;
  /** Of the slots put into `listed`. */
  listedCount!: f64;
  /** The first whose flight could not follow its motion; otherwise left as it was. */
  runawaySlot!: f64;
  contactSeconds!: f64;
}

export const results = changetype<Results>(memory.data(offsetof<Results>(), 8));
