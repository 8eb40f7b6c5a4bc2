import type { Transaction } from "@/lib/platform/database/connect";

/** An endpoint with a rate limit needs this row, in which the claims of all workers count what they send. */
export async function startPacing(tx: Transaction, endpoint_id: string): Promise<void> {
  await tx.pace.createMany({ data: { endpoint_id }, skipDuplicates: true });
}
