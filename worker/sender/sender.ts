import type { AddressGuard } from "@/lib/protocol/address-guard";
import type { Outcome } from "@/lib/protocol/outcome";
import type { OutgoingRequest, Target } from "@/lib/protocol/request";
import { Attempt } from "./attempt";
import { ConnectionPool } from "./connection-pool";
import { createDialer } from "./dialer";
import { createResolver, type NameResolver } from "./resolver";

export interface SenderOptions {
  guard: AddressGuard;
  proxyUrl?: string;
  resolver?: NameResolver;
  /** PEM certificates to trust beside Node's own. */
  extraCas?: string[];
}

export interface Sender {
  /** Makes one attempt. Never rejects: a failure is an outcome. */
  send(target: Target, request: OutgoingRequest): Promise<Outcome>;
  /** Closes every connection at once. Attempts with no answer yet fail with the cause `sender_closed`. */
  close(): Promise<void>;
}

export function createSender({ guard, resolver = createResolver(), extraCas }: SenderOptions): Sender {
  const pool = new ConnectionPool(createDialer(guard, resolver, extraCas));
  return {
    send: (target, request) => new Promise((resolve) => new Attempt(pool, target, request, resolve).start()),
    close(): Promise<void> {
      pool.close();
      resolver.close();
      return Promise.resolve();
    },
  };
}
