import type { Counts } from "@/lib/contracts/history/statistics";
import type { Locale } from "@/lib/i18n/locales";

export type Outcomes = Pick<Counts, "delivered" | "failed" | "turned_away">;

/** Rounded down, so that 100% means that nothing went wrong. Null if nothing happened. */
export function formatSuccessRate(locale: Locale, { delivered, failed, turned_away }: Outcomes): string | null {
  const all = delivered + failed + turned_away;
  if (all === 0) return null;
  return (Math.floor((1000 * delivered) / all) / 1000).toLocaleString(locale, {
    style: "percent",
    maximumFractionDigits: 1,
  });
}
