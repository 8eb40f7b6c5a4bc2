import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import type pg from "pg";
import { parse } from "pg-connection-string";
import type { DatabaseUrl, Server } from "./url";

/** Where Debian, Red Hat, and Alpine and macOS keep their authorities. Failing those, Node has its own. */
const SYSTEM_ROOTS = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];

/** Whether each try at a server is encrypted, in order. */
export function encryptionTries({ sslmode }: DatabaseUrl, { host }: Server): boolean[] {
  if (host.startsWith("/") || sslmode === "disable") return [false];
  if (sslmode === "allow") return [false, true];
  return sslmode === "prefer" ? [true, false] : [true];
}

/** Like psql, this looks in ~/.postgresql by default, and does without a file that is not there. */
function existing(path: string | undefined, defaultName: string): string | undefined {
  return [path ?? join(homedir(), ".postgresql", defaultName)].find(existsSync);
}

function rootsOf({ sslmode, sslrootcert }: DatabaseUrl): string | undefined {
  if (sslrootcert === "system") return process.env.SSL_CERT_FILE ?? SYSTEM_ROOTS.find(existsSync);
  const file = existing(sslrootcert, "root.crt");
  // With no file named, `verify-full` is safe with Node's authorities, since it checks the host's name too.
  if (!file && (sslmode === "verify-ca" || (sslmode === "verify-full" && sslrootcert))) {
    throw new Error(
      `sslmode=${sslmode} needs a root certificate, and there is no file ${sslrootcert ?? "~/.postgresql/root.crt"}. ` +
        "Name one in sslrootcert, or use sslmode=verify-full&sslrootcert=system",
    );
  }
  return file;
}

/** Read for each connection, so that a renewed certificate needs no restart. */
export function tlsOptions(url: DatabaseUrl): ConnectionOptions {
  const sslcert = existing(url.sslcert, "postgresql.crt");
  const query = new URLSearchParams({
    // In libpq's `require`, as in every weaker mode, a root certificate is checked if there is one.
    sslmode: url.sslmode === "verify-full" ? "verify-full" : "require",
    sslrootcert: rootsOf(url) ?? "",
    sslcert: sslcert ?? "",
    sslkey: sslcert ? (url.sslkey ?? join(homedir(), ".postgresql", "postgresql.key")) : "",
  });
  const revoked = existing(url.sslcrl, "root.crl");
  return {
    ...(parse(`postgresql://host?${query.toString()}`, { useLibpqCompat: true }).ssl as ConnectionOptions),
    crl: revoked && readFileSync(revoked),
    passphrase: url.sslpassword,
    minVersion: url.ssl_min_protocol_version,
    maxVersion: url.ssl_max_protocol_version,
  };
}

/** pg binds a login to its TLS channel where it can. This hangs up, before any password is sent, where it cannot. */
export function requireChannelBinding({ connection, ssl }: pg.Client): void {
  let bound = false;
  function refuse(): void {
    connection.stream.destroy(new Error("channel_binding=require, but the server offered a login without it"));
  }
  connection
    .on("authenticationCleartextPassword", refuse)
    .on("authenticationMD5Password", refuse)
    .on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
      if (!ssl || !mechanisms.includes("SCRAM-SHA-256-PLUS")) refuse();
    })
    .on("authenticationSASLFinal", () => (bound = true))
    .on("authenticationOk", () => bound || refuse());
}
