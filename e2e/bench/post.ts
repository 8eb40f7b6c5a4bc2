import type { Dispatcher } from "undici";

/** The cheapest POST that undici offers. Resolves to the status. */
export function post(client: Dispatcher, path: string, headers: string[], body: string | Buffer): Promise<number> {
  return new Promise((resolve, reject) => {
    let status = 0;
    client.dispatch(
      { method: "POST", path, headers, body },
      {
        onConnect: () => undefined,
        onHeaders: (statusCode) => ((status = statusCode), true),
        onData: () => true,
        onComplete: () => resolve(status),
        onError: reject,
      },
    );
  });
}
