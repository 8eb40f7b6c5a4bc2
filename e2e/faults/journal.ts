import { deflateRawSync, inflateRawSync } from "node:zlib";

const ROWS_PER_PAGE = 2000;

/** A list that keeps millions of rows in little memory, as pages of compressed JSON. */
export class Journal<Row> {
  private readonly fullPages: Buffer[] = [];
  private lastPage: Row[] = [];

  add(row: Row): void {
    if (this.lastPage.push(row) < ROWS_PER_PAGE) return;
    // Copied, because zlib's result holds on to a larger buffer.
    this.fullPages.push(Buffer.from(deflateRawSync(JSON.stringify(this.lastPage), { level: 1 })));
    this.lastPage = [];
  }

  /** Each is a JSON array. */
  *pages(): Generator<string> {
    for (const page of this.fullPages) yield inflateRawSync(page).toString();
    yield JSON.stringify(this.lastPage);
  }
}
