import { findOrInstall, locateProgram, type InstallConsent } from "@/cli/system-packages";

/** Debian puts it in a folder that only root has on PATH. */
const NAMES = ["pgbouncer", "/usr/sbin/pgbouncer"];

export function findPgBouncer(consent: InstallConsent): Promise<string> {
  const missing = "The tests of a connection pooler need PgBouncer, and it was not found.";
  return findOrInstall({ name: "PgBouncer", find: () => NAMES.map(locateProgram).find(Boolean), missing }, consent);
}
