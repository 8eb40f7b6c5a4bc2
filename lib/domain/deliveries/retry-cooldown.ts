import { tryAgainIn } from "@/lib/contracts/common/problems";

export const RETRY_COOLDOWN_MS = 60_000;

export function refuseTooSoon(retriedAt: Date | null, now: Date): void {
  const leftMs = retriedAt === null ? 0 : retriedAt.getTime() + RETRY_COOLDOWN_MS - now.getTime();
  if (leftMs > 0) throw tryAgainIn("retry_cooldown", leftMs);
}
