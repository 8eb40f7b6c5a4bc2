import { ArrowUp, Pause, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Tooltip } from "@/components/ui/tooltip";
import type { LiveLog } from "@/lib/client/requests/use-live-log";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";

const LABEL = "flex items-center gap-1.5 text-xs font-medium text-muted";

interface LiveIndicatorProps {
  log: LiveLog<unknown>;
  /** Words the count of rows that wait. */
  unseenLabel: (count: number, more: boolean) => string;
}

export function LiveIndicator({ log, unseenLabel }: LiveIndicatorProps): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const { count, more } = log.unseen;
  if (count > 0) {
    return (
      <Button icon={ArrowUp} variant="primary" size="sm" onClick={log.showNewest} className="tabular-nums">
        {unseenLabel(count, more)}
      </Button>
    );
  }
  if (log.search) {
    return (
      <Button
        icon={RotateCw}
        variant="ghost"
        size="sm"
        aria-label={t("search.again")}
        busy={log.search.running}
        onClick={log.retry}
      >
        <span className="max-sm:hidden">{t("search.again")}</span>
      </Button>
    );
  }
  if (log.isHeld && !log.error) {
    return (
      <Tooltip content={t("live.heldHint")}>
        <span className={LABEL}>
          <Pause className="size-3" />
          {t("live.held")}
        </span>
      </Tooltip>
    );
  }
  return (
    <span className={LABEL}>
      <span className={cn("size-1.5 rounded-full", log.error ? "bg-muted" : "bg-success ring-3 ring-success/20")} />
      {t(log.error ? "live.off" : "live.on")}
    </span>
  );
}
