import { setImmediate, setTimeout } from "node:timers/promises";

interface BatcherOptions<Item> {
  /** Must not reject: each item carries its own way to report a failure. */
  run(batch: Item[]): Promise<void>;
  /** A batch closes once its items weigh this much. */
  capacity: number;
  weigh?(item: Item): number;
  /** How long a batch that is not full waits for company. */
  lingerMs?: number;
}

/** Runs one batch at a time. What arrives meanwhile forms the next, so batches grow with the load. */
export class Batcher<Item> {
  /** Of the items that are in no batch yet. */
  waitingWeight = 0;
  private readonly waiting: Item[] = [];
  private running: Promise<void> | null = null;

  constructor(private readonly options: BatcherOptions<Item>) {}

  add(item: Item): void {
    this.waiting.push(item);
    this.waitingWeight += this.weigh(item);
    this.running ??= this.runAll();
  }

  async drained(): Promise<void> {
    await this.running;
  }

  /** Removes the items that are in no batch yet, and gives them. */
  takeWaiting(): Item[] {
    this.waitingWeight = 0;
    return this.waiting.splice(0);
  }

  private weigh(item: Item): number {
    return this.options.weigh?.(item) ?? 1;
  }

  private async runAll(): Promise<void> {
    const { lingerMs, capacity } = this.options;
    while (this.waiting.length > 0) {
      await (lingerMs !== undefined && this.waiting.length < capacity ? setTimeout(lingerMs) : setImmediate());
      await this.options.run(this.takeBatch());
    }
    this.running = null;
  }

  private takeBatch(): Item[] {
    let count = 0;
    let weight = 0;
    for (const item of this.waiting) {
      count += 1;
      weight += this.weigh(item);
      if (weight >= this.options.capacity) break;
    }
    this.waitingWeight -= weight;
    return this.waiting.splice(0, count);
  }
}
