import type { Services } from "@/lib/platform/services";
import { mintLink, needsOperator } from "./links";

/** A link that makes its holder the first operator. Null once there is one. */
export async function createSetupLink({ db, settings }: Services): Promise<string | null> {
  if (!(await needsOperator(db.prisma))) return null;
  return (await mintLink(db.prisma, settings, { purpose: "setup", email: null, role: "admin" })).url;
}
