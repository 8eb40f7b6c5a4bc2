export type OwnFailure = "proxy" | "sockets";

/** Starts the cause of a failure of ours that came after a request had left, as on the second hop of a redirect. */
export const MIDWAY = "midway_";

/** The system has no descriptor, buffer or local port left for a connection. */
const SHORTAGES = new Set(["EMFILE", "ENFILE", "ENOBUFS", "ENOMEM", "out_of_ports"]);

const REFUSED_CREDENTIALS = new Set(["401", "407"]);
/** How a proxy that was reached can turn down one host: with a status, with silence or by hanging up. */
const NO_TUNNEL = /^(\d+|timeout|closed)$/;

/** Names a failure that no receiver could have caused, and that came before any of the request left. */
export function ownFailureOf({ error, cause }: { error: string | null; cause: string | null }): OwnFailure | null {
  if (error === null || cause === null) return null;
  const code = cause.replace(/^proxy_/, "");
  if (SHORTAGES.has(code)) return "sockets";
  if (code === cause) return null;
  return REFUSED_CREDENTIALS.has(code) || !NO_TUNNEL.test(code) ? "proxy" : null;
}
