/** Where a connection goes, and as whom. Only requests that agree on both share a connection or a TLS session. */
export interface Peer {
  origin: string;
  /** Names what the connection itself proves or trusts. Null when it has nothing of its own. */
  identity: string | null;
}

/** No origin has a space in it, so two peers never have the same key. */
export function keyOf({ origin, identity }: Peer): string {
  return identity === null ? origin : `${origin} ${identity}`;
}
