import { spawnSync } from "node:child_process";
import { chownSync, statSync } from "node:fs";

/** The system user that PostgreSQL runs as. Empty when that is the current user. */
export interface Account {
  uid?: number;
  gid?: number;
}

function lookUp(user: string): Account | undefined {
  const [uid, gid] = ["-u", "-g"].map((flag) => Number.parseInt(spawnSync("id", [flag, user]).stdout?.toString()));
  return uid && gid ? { uid, gid } : undefined;
}

/** PostgreSQL refuses to run as root, so root hands the cluster to its present owner or to an unprivileged user. */
export function accountFor(clusterFolder: string): Account {
  if (process.getuid?.() !== 0) return {};
  const existing = statSync(clusterFolder, { throwIfNoEntry: false });
  if (existing && existing.uid !== 0) return { uid: existing.uid, gid: existing.gid };
  const account = lookUp("postgres") ?? lookUp("nobody");
  if (!account) throw new Error("PostgreSQL cannot run as root, and this machine has no user `postgres` or `nobody`.");
  return account;
}

export function handOver(path: string, { uid, gid }: Account): void {
  if (uid !== undefined && gid !== undefined) chownSync(path, uid, gid);
}
