export interface Answer {
  status: number;
  headers: Headers;
  text: string;
  /** The parsed JSON, if it is JSON. */
  body: Json;
}

/** Tests reach into answers freely; their assertions are the check. */
export type Json = ReturnType<typeof JSON.parse>;

type RequestHeaders = Record<string, string>;

export interface ApiClient {
  /** A string or bytes are sent as they are, and anything else as JSON. */
  send(method: string, path: string, body?: unknown, headers?: RequestHeaders): Promise<Answer>;
  /** Like `send`, but throws unless the status is 2xx, and gives the body alone. */
  ok(method: string, path: string, body?: unknown, headers?: RequestHeaders): Promise<Json>;
  /** Every item of a list, page by page. */
  all(path: string): Promise<Json[]>;
}

export function createApiClient(baseUrl: string, key?: string, usualHeaders?: RequestHeaders): ApiClient {
  const client: ApiClient = {
    async send(method, path, body, headers) {
      const asIs = body === undefined || typeof body === "string" || body instanceof Uint8Array;
      const response = await fetch(baseUrl + path, {
        method,
        redirect: "manual",
        headers: {
          "content-type": "application/json",
          ...(key && { authorization: `Bearer ${key}` }),
          ...usualHeaders,
          ...headers,
        },
        body: asIs ? (body as BodyInit | undefined) : JSON.stringify(body),
      });
      const text = await response.text();
      const isJson = text !== "" && response.headers.get("content-type")?.includes("json");
      return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
    },
    async ok(method, path, body, headers) {
      const answer = await client.send(method, path, body, headers);
      if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
      return answer.body;
    },
    async all(path) {
      const url = new URL(path, baseUrl);
      const items: Json[] = [];
      for (;;) {
        const page = await client.ok("GET", url.pathname + url.search);
        items.push(...page.data);
        if (page.next_cursor === null) return items;
        url.searchParams.set("cursor", page.next_cursor);
      }
    },
  };
  return client;
}
