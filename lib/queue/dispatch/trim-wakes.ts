import type { Database } from "@/lib/platform/database/connect";

/** A worker that has not looked for this long sweeps instead. */
export async function trimWakes(db: Database): Promise<void> {
  await db.prisma.$executeRaw`
    delete from chasqui.wake where ctid = any(array(
      select ctid from chasqui.wake where created_at < now() - interval '30 seconds' for update skip locked))`;
}
