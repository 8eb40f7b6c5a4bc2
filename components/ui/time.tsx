import type { ReactNode } from "react";
import { useNow } from "@/lib/client/browser/browser-state";
import { formatTime, formatUtc } from "@/lib/client/text/format";
import { usePreferences } from "@/lib/client/browser/preferences";
import { formatRoughSpan, formatWait } from "@/lib/client/text/time-span";
import { Tooltip } from "./tooltip";

function WithUtc({ value, children }: { value: string; children: string }): ReactNode {
  return (
    <Tooltip content={formatUtc(value)}>
      <time dateTime={value} className="whitespace-nowrap tabular-nums">
        {children}
      </time>
    </Tooltip>
  );
}

/** Local time, with UTC on hover. */
export function Time({ value, style = "short" }: { value: string; style?: "short" | "long" }): ReactNode {
  const { locale } = usePreferences();
  return <WithUtc value={value}>{formatTime(locale, value, style)}</WithUtc>;
}

/** Counts down to a time, and then stays at "now". */
export function Countdown({ to }: { to: string }): ReactNode {
  const { locale } = usePreferences();
  const now = useNow();
  return <WithUtc value={to}>{formatWait(locale, (Date.parse(to) - now) / 1000)}</WithUtc>;
}

/** How long ago a time was, counting up. */
export function Age({ since }: { since: string }): ReactNode {
  const { locale } = usePreferences();
  const now = useNow();
  return <WithUtc value={since}>{formatRoughSpan(locale, (now - Date.parse(since)) / 1000)}</WithUtc>;
}
