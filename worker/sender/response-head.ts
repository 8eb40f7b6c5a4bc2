import { INVALID_RESPONSE } from "./failure";

export interface ResponseHead {
  status: number;
  /** Lower-case names with their values, one character for each byte and no ASCII control character but the tab. */
  headers: [name: string, value: string][];
}

const MAX_HEAD_BYTES = 64 * 1024;
const MAX_INTERIM_RESPONSES = 32;
const SPACE = 0x20;

/** The character after the code shows that the code is whole. */
const STATUS_LINE = /^HTTP\/(\d(?:\.\d)?) +([1-9]\d\d)\s/i;
const HEADER_LINE = /^[!#$%&'*+.^_`|~\w-]+:[\t -~\x80-\xff]*\r\n$/;
const ASCII_CONTROLS = /[^\t -~\x80-\xff]/g;

/**
 * Reads the status line and headers of one response, past any interim ones. undici's parser refuses a whole response
 * for one bad byte, or for an unasked `100 Continue`, and the receiver would then get again an event that it has
 * handled. So the head is read here, leniently, and undici is told only how the body is framed.
 */
export class HeadReader {
  private head: ResponseHead | null = null;
  private version?: string;
  private unfinishedLine = "";
  private bytes = 0;
  private interimResponses = 0;
  /** After a head that breaks the rules, nobody can be sure where the next response would start. */
  private irregular = false;

  /** The final response's head as far as it has come, without a header that may have been cut. */
  get final(): ResponseHead | null {
    const head = this.head ?? { status: Number(STATUS_LINE.exec(this.unfinishedLine)?.[2]), headers: [] };
    return head.status >= 200 ? head : null;
  }

  /** Null until the final head is whole, and then the bytes for undici. Throws when it cannot read on. */
  read(chunk: Buffer): Buffer | null {
    // Decoded once, since each call into a Buffer costs more than reading a line does.
    const text = chunk.toString("latin1");
    for (let start = 0; start < text.length;) {
      const end = text.indexOf("\n", start) + 1 || text.length;
      this.bytes += end - start;
      if (this.bytes > MAX_HEAD_BYTES) throw INVALID_RESPONSE;
      const line = this.unfinishedLine + text.slice(start, end);
      const isWhole = text[end - 1] === "\n";
      this.unfinishedLine = isWhole ? "" : line;
      const finished = isWhole ? this.readLine(line) : null;
      if (finished) return Buffer.from(this.framingOf(finished) + text.slice(end), "latin1");
      start = end;
    }
    if (this.head === null && !"HTTP/".startsWith(this.unfinishedLine.slice(0, 5).trim().toUpperCase())) {
      throw INVALID_RESPONSE;
    }
    return null;
  }

  /** Gives the final head when this line ends it. */
  private readLine(line: string): ResponseHead | null {
    const { head } = this;
    if (head !== null && HEADER_LINE.test(line)) {
      const colon = line.indexOf(":");
      head.headers.push([line.slice(0, colon).toLowerCase(), trimmed(line, colon + 1)]);
      return null;
    }
    if (!line.endsWith("\r\n")) this.irregular = true;
    if (!/^\r*\n$/.test(line)) {
      if (head === null) this.readStatus(line);
      else this.readIrregularHeader(head, line);
      return null;
    }
    if (head === null || head.status >= 200) return head;
    if (head.status === 101 || ++this.interimResponses > MAX_INTERIM_RESPONSES) throw INVALID_RESPONSE;
    this.head = null;
    return null;
  }

  private readStatus(line: string): void {
    const match = STATUS_LINE.exec(line);
    if (match === null) throw INVALID_RESPONSE;
    this.version = match[1];
    this.head = { status: Number(match[2]), headers: [] };
  }

  private readIrregularHeader({ headers }: ResponseHead, line: string): void {
    this.irregular = true;
    const text = trimmed(line.replace(ASCII_CONTROLS, " "));
    const colon = text.indexOf(":");
    const last = headers.at(-1);
    // An indented line continues the header above. So does one with no name, which may be the rest of a cookie.
    if (colon > 0 && !/^[ \t]/.test(line)) {
      headers.push([text.slice(0, colon).trim().toLowerCase(), trimmed(text, colon + 1)]);
    } else if (last) last[1] += last[1] === "" ? text : ` ${text}`;
  }

  /** A head that undici always accepts. With no usable length, the body ends with the connection. */
  private framingOf(head: ResponseHead): string {
    const length = joinedValues(head, "content-length");
    const coding = joinedValues(head, "transfer-encoding");
    const stated = /^(\d{1,15})(?:, *\1)*$/.exec(length ?? "")?.[1];
    // A 204 needs no length to say that there is no body, and each header that undici reads has its cost.
    const isEmpty = coding === null && stated === "0";
    let lines = "";
    if (coding !== null && /(^|[ ,])chunked$/i.test(coding)) lines = "transfer-encoding: chunked\r\n";
    else if (coding === null && stated !== undefined && !isEmpty) lines = `content-length: ${stated}\r\n`;

    const isAmbiguous = length !== null && (coding !== null || length !== stated);
    const connection = joinedValues(head, "connection") ?? "";
    const persists = this.version === "1.1" || (this.version === "1.0" && /\bkeep-alive\b/i.test(connection));
    if (this.irregular || isAmbiguous || !persists || announcesClose(head)) lines += "connection: close\r\n";
    const keepAlive = findHeader(head, "keep-alive");
    if (keepAlive !== null) lines += `keep-alive: ${keepAlive}\r\n`;
    return `HTTP/1.1 ${isEmpty ? 204 : head.status} \r\n${lines}\r\n`;
  }
}

export function findHeader({ headers }: ResponseHead, lowerCaseName: string): string | null {
  return headers.find(([name]) => name === lowerCaseName)?.[1] ?? null;
}

export function announcesClose(head: ResponseHead): boolean {
  return /\bclose\b/i.test(joinedValues(head, "connection") ?? "");
}

function joinedValues({ headers }: ResponseHead, lowerCaseName: string): string | null {
  let joined: string | null = null;
  for (const [name, value] of headers) {
    if (name === lowerCaseName) joined = joined === null ? value : `${joined}, ${value}`;
  }
  return joined;
}

/** `trim` would also take the byte A0, which in UTF-8 is the end of a letter such as à. */
function trimmed(text: string, start = 0): string {
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= SPACE) start += 1;
  while (end > start && text.charCodeAt(end - 1) <= SPACE) end -= 1;
  return text.slice(start, end);
}
