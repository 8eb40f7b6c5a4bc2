import { deflateRawSync, inflateRawSync } from "node:zlib";

const ROWS_PER_PAGE = 2000;

/** A list that keeps millions of rows in little memory. */
export class Journal<Row> {
  private readonly fullPages: Buffer[] = [];
  private lastPage: Row[] = [];

  add(row: Row): void {
    if (this.lastPage.push(row) < ROWS_PER_PAGE) return;
    this.fullPages.push(pageOf(this.lastPage));
    this.lastPage = [];
  }

  pages(): Buffer[] {
    return [...this.fullPages, pageOf(this.lastPage)];
  }
}

export function pageOf(rows: unknown[]): Buffer {
  // Copied, because zlib's result holds on to a larger buffer.
  return Buffer.from(deflateRawSync(JSON.stringify(rows), { level: 1 }));
}

/** Gives a JSON array. */
export function readPage(page: Buffer): string {
  return inflateRawSync(page).toString();
}
