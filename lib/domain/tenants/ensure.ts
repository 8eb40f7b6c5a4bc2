import type { Transaction } from "@/lib/platform/database/connect";

/** A tenant comes into being on first use, named after its id. */
export async function ensureTenant(tx: Transaction, id: string): Promise<void> {
  await tx.tenant.createMany({ data: { id, name: id }, skipDuplicates: true });
}
