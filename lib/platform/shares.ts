interface SharesOptions {
  /** The part that the largest holder must leave free. */
  reserve?: number;
  /** A holder with no more than this need leave nothing free. */
  unit?: number;
}

/**
 * The one rule for whatever tenants share: the more that one holds, the more it must leave free. Nothing can be taken back
 * from a request that hangs, so room for the next comer has to be there already.
 *
 * What must stay free grows with the logarithm of what is held. So a tenant alone may use all but the reserve, a crowd of
 * small ones nearly everything, and whatever is given back goes to those who hold least, until all who want more are level.
 */
export class Shares {
  used = 0;
  private readonly held = new Map<string, number>();
  private readonly reserve: number;
  private readonly unit: number;

  constructor(
    readonly capacity: number,
    { reserve = 0.3, unit = 1 }: SharesOptions = {},
  ) {
    this.reserve = Math.floor(capacity * reserve);
    this.unit = unit;
  }

  get free(): number {
    return this.capacity - this.used;
  }

  heldBy(holder: string): number {
    return this.held.get(holder) ?? 0;
  }

  /** How much of `wanted` the holder may take now. Null stands for a newcomer. */
  allowance(holder: string | null, wanted: number): number {
    if (this.free - wanted >= this.reserve) return wanted;
    const held = holder === null ? 0 : this.heldBy(holder);
    let [fits, tooMuch] = [0, wanted + 1];
    while (tooMuch - fits > 1) {
      const amount = Math.floor((fits + tooMuch) / 2);
      if (this.free - amount >= this.leftFreeBy(held + amount)) fits = amount;
      else tooMuch = amount;
    }
    return fits;
  }

  /** Counts what a holder has taken or, if negative, given back. */
  add(holder: string, amount: number): void {
    if (amount === 0) return;
    this.used += amount;
    const held = this.heldBy(holder) + amount;
    if (held === 0) this.held.delete(holder);
    else this.held.set(holder, held);
  }

  private leftFreeBy(held: number): number {
    if (held <= this.unit) return 0;
    const largeness = Math.log(held / this.unit) / Math.log((this.capacity - this.reserve) / this.unit);
    return Math.ceil(this.reserve * Math.min(1, largeness));
  }
}
