import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow } from "@/lib/platform/database/sql";

interface OutboxSize {
  events: number;
  oldest_seconds: number;
}

export async function measureOutbox(tx: Transaction): Promise<OutboxSize> {
  return onlyRow(
    await tx.$queryRaw<OutboxSize[]>`
      select count(*)::int as events, greatest(0, date_part('epoch', now() - min(published_at))) as oldest_seconds
      from chasqui.outbox`,
  );
}
