import type { ProblemDocument } from "@/lib/contracts/common/problems";
import type { Locale } from "@/lib/i18n/locales";
import { downloadAddress, downloadText } from "@/lib/client/browser/download";

export type QueryValues = Record<string, string | number | boolean | null | undefined>;

export class ApiError extends Error {
  constructor(
    /** 0 when no answer came. */
    readonly status: number,
    /** Absent when the answer was not the API's own, such as a proxy's error page. */
    readonly problem?: ProblemDocument,
  ) {
    super(problem?.detail ?? `HTTP ${status}`);
  }

  get isOutage(): boolean {
    return [0, 502, 503, 504].includes(this.status);
  }

  /** The first complaint about a field, or about anything inside it. */
  messageFor(field: string): string | undefined {
    const isWithin = (name: string): boolean =>
      name === field || name.startsWith(`${field}.`) || name.startsWith(`${field}[`);
    return this.problem?.errors?.find((error) => isWithin(error.field))?.message;
  }
}

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

export interface ApiClient {
  get<Answer>(path: string, query?: QueryValues, signal?: AbortSignal): Promise<Answer>;
  /** The body unparsed, for a payload: parsing would reorder its keys and round its numbers. */
  getText(path: string, signal?: AbortSignal): Promise<string>;
  /** Saves the answer as a file. */
  download(fileName: string, path: string, query: QueryValues): Promise<void>;
  /** A string is sent as it is, for JSON whose bytes matter. */
  send<Answer>(
    method: "POST" | "PUT" | "PATCH" | "DELETE",
    path: string,
    body?: object | string,
    idempotencyKey?: string,
  ): Promise<Answer>;
}

interface ApiClientOptions {
  locale: Locale;
  /** Sent as a bearer token. Without one, the session cookie is used. */
  token?: string;
  /** Hears how each request ended: null for a success. */
  onOutcome: (error: ApiError | null) => void;
}

/** Builds a path in which every value stays one segment: path`/v1/tenants/${id}`. */
export function path(literals: TemplateStringsArray, ...values: string[]): string {
  return String.raw(literals, ...values.map((value) => encodeURIComponent(value)));
}

function withQuery(target: string, query: QueryValues = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  return pairs.length === 0 ? target : `${target}?${new URLSearchParams(pairs)}`;
}

function parse<Answer>(text: string): Answer {
  return (text === "" ? undefined : JSON.parse(text)) as Answer;
}

export function createApiClient({ locale, token, onOutcome }: ApiClientOptions): ApiClient {
  const headers = { "accept-language": locale, ...(token && { authorization: `Bearer ${token}` }) };

  async function exchange<Body>(
    target: string,
    init: RequestInit,
    read: (response: Response) => Promise<Body>,
  ): Promise<Body> {
    let failure: ApiError;
    try {
      const response = await fetch(target, { headers, credentials: token ? "omit" : "same-origin", ...init });
      if (response.ok) {
        const body = await read(response);
        onOutcome(null);
        return body;
      }
      const text = await response.text();
      const isProblem = response.headers.get("content-type")?.startsWith("application/problem+json");
      failure = new ApiError(response.status, isProblem ? parse(text) : undefined);
    } catch (error) {
      if (init.signal?.aborted) throw error;
      failure = new ApiError(0);
    }
    onOutcome(failure);
    throw failure;
  }

  const request = (target: string, init: RequestInit): Promise<string> =>
    exchange(target, init, (response) => response.text());

  return {
    get: async (target, query, signal) => parse(await request(withQuery(target, query), { signal })),
    getText: (target, signal) => request(target, { signal }),
    async download(fileName, target, query): Promise<void> {
      const address = withQuery(target, query);
      // A link carries the cookie but no header, so with a token the whole file has to be fetched first.
      if (token) downloadText(fileName, await exchange(address, {}, (response) => response.blob()));
      else downloadAddress(fileName, address);
    },
    send: async (method, target, body = {}, idempotencyKey) =>
      parse(
        await request(target, {
          method,
          headers: {
            ...headers,
            "content-type": "application/json",
            ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
          },
          body: typeof body === "string" ? body : JSON.stringify(body),
        }),
      ),
  };
}
