export interface TokenRelay {
  token: string;
  pass(token: string): void;
  /** The token that follows `refused`, or null if `signal` aborts before there is one. */
  after(refused: string, signal: AbortSignal): Promise<string | null>;
}

/** Hands a new token to the requests that were refused with the last. */
export function createTokenRelay(first: string): TokenRelay {
  const passes = new EventTarget();
  const relay: TokenRelay = {
    token: first,
    pass(token) {
      if (token === relay.token) return;
      relay.token = token;
      passes.dispatchEvent(new Event("pass"));
    },
    after: (refused, signal) =>
      new Promise((resolve) => {
        if (refused !== relay.token) return resolve(relay.token);
        if (signal.aborted) return resolve(null);
        passes.addEventListener("pass", () => resolve(relay.token), { once: true, signal });
        signal.addEventListener("abort", () => resolve(null));
      }),
  };
  return relay;
}
