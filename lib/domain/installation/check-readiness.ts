import { Problem } from "@/lib/contracts/problems";
import type { Services } from "@/lib/platform/services";

/** The row is written after the migrations, so finding it shows both that they ran and that the database answers. */
export async function checkReadiness({ db }: Services): Promise<void> {
  const rows = await db.prisma.installation.count().catch(() => 0);
  if (rows === 0) throw new Problem("unavailable", {}, { retryAfterSeconds: 2 });
}
