const STATUS_OFFSET = "HTTP/1.1 ".length;
const DIGIT_ONE = 0x31;
const END_OF_HEAD = "\r\n\r\n";

/**
 * HTTP lets a server send `100 Continue` unasked, and some do. undici drops the connection on it but skips any other
 * interim response, so this relabels it as 102, in place. `chunk` holds bytes from before the final status.
 */
export function relabelContinue(chunk: Buffer): void {
  let start = 0;
  while (chunk[start + STATUS_OFFSET] === DIGIT_ONE) {
    const statusLine = chunk.toString("latin1", start, start + STATUS_OFFSET + 3);
    if (!/^HTTP\/1\.[01] 1\d\d$/.test(statusLine)) return;
    if (statusLine.endsWith("100")) chunk.write("102", start + STATUS_OFFSET, "latin1");
    const end = chunk.indexOf(END_OF_HEAD, start);
    if (end === -1) return;
    start = end + END_OF_HEAD.length;
  }
}
