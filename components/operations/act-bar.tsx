import { ListChecks } from "lucide-react";
import { useState, type ReactNode } from "react";
import { MOST_TICKS, type Ticks } from "@/components/log/use-ticks";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { useMatchCount } from "@/lib/client/api/bulk-operations";
import { useCan } from "@/lib/client/caller";
import type { Filters, LiveLog } from "@/lib/client/requests/use-live-log";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { ActDialog, type Target } from "./act-dialog";
import { actionsFor, statusesUnder } from "./actions";

interface ActBarProps {
  log: LiveLog<Delivery>;
  /** Null while the log is not filtered. */
  filter: Filters | null;
  ticks: Ticks;
}

/** Acts on the ticked rows, or else on all that the filter matches. It stays at the foot of the window, so it moves no row. */
export function ActBar({ log, filter, ticks }: ActBarProps): ReactNode {
  const t = useMessages(operationMessages);
  const mayWithdraw = useCan("withdraw");
  const [target, setTarget] = useState<Target | null>(null);
  const rows = log.rows ?? [];
  const ticked = ticks.ids.size;
  const matching = ticked === 0 && rows.length > 0 ? filter : null;
  const counted = useMatchCount(log.total === undefined ? matching : null);
  const count = ticked || (log.total ?? counted);
  const untickAll = (): void => ticks.set(ticks.ids, false);

  function open(): void {
    const chosen = matching ?? { ids: [...ticks.ids].join(",") };
    const shown = matching ? rows : rows.filter(({ id }) => ticks.ids.has(id));
    const statuses = shown.length === count ? shown.map(({ status }) => status) : statusesUnder(chosen);
    setTarget({
      filter: chosen,
      actions: actionsFor(statuses).filter((action) => mayWithdraw || action !== "withdraw"),
    });
  }

  return (
    <>
      {(ticked > 0 || matching) && (
        <section
          aria-label={t("bar.title")}
          className="sticky bottom-0 z-10 flex min-h-12 items-center gap-2 border-y bg-surface px-4 py-1.5 md:px-6"
        >
          <p className="min-w-0 text-muted">
            {ticked === 0 ? (
              <span className="max-sm:sr-only">{t("bar.matching")}</span>
            ) : (
              <span className={cn("font-medium text-ink", ticked < MOST_TICKS && "max-sm:sr-only")}>
                {t(ticked < MOST_TICKS ? "bar.ticked" : "bar.full", { count: ticked })}
              </span>
            )}
          </p>
          {ticked > 0 && (
            <Button variant="ghost" size="sm" onClick={untickAll}>
              {t("bar.untick")}
            </Button>
          )}
          <Button
            variant={ticked > 0 ? "primary" : "secondary"}
            icon={ListChecks}
            disabled={count === 0}
            onClick={open}
            className="ml-auto tabular-nums"
          >
            {count === undefined ? t("bar.actOnAll") : t("bar.act", { count })}
          </Button>
        </section>
      )}
      {target && <ActDialog target={target} onStarted={untickAll} onClose={() => setTarget(null)} />}
    </>
  );
}
