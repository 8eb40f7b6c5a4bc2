import { usePauseCounts } from "@/lib/client/api/pauses";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { Figure } from "@/components/statistics/figure";
import { DEFAULT_RANGE } from "@/components/statistics/traffic";
import { Card } from "@/components/ui/card";
import { ErrorNote, LoadingState } from "@/components/ui/states";
import { Age } from "@/components/ui/time";
import { useStatistics } from "@/lib/client/api/statistics";
import { useSeesAllTenants } from "@/lib/client/caller";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useMessages } from "@/lib/client/use-messages";
import type { Statistics } from "@/lib/contracts/history/statistics";
import { overviewMessages } from "@/lib/i18n/messages/ui/overview";

const STATUSES = ["queued", "sending", "retrying", "held"] as const;

const LINE = "flex h-8 items-center justify-between gap-3";

function Backlog({ backlog, live_workers }: Statistics): ReactNode {
  const t = useMessages(overviewMessages);
  const { locale } = usePreferences();
  const logLink = useLogLink();
  const isOperator = useSeesAllTenants();
  const { operator, customer } = usePauseCounts();
  const heldBy = operator + customer > 0 ? "heldOrPaused" : "held";
  return (
    <>
      <dl className="mb-2 grid grid-cols-2 gap-4">
        <Figure name={t("backlog.pending")}>{backlog.pending.toLocaleString(locale)}</Figure>
        <Figure name={t("backlog.oldest")}>{backlog.oldest_at && <Age since={backlog.oldest_at} />}</Figure>
      </dl>
      <ul className="-mx-2 -mb-2 tabular-nums">
        {STATUSES.map((status) => (
          <li key={status}>
            <Link href={logLink({ status })} className={`${LINE} tap-target rounded-md px-2 hover:bg-hover`}>
              <span className="text-muted">{t(`backlog.${status === "held" ? heldBy : status}`)}</span>{" "}
              {backlog.by_status[status].toLocaleString(locale)}
            </Link>
          </li>
        ))}
        {isOperator && (
          <li className={`${LINE} mx-2 mt-2 box-content border-t pt-2`}>
            <span className="text-muted">{t("backlog.workers")}</span>{" "}
            <span className={live_workers === 0 ? "font-medium text-danger" : undefined}>
              {live_workers || t("backlog.noWorkers")}
            </span>
          </li>
        )}
      </ul>
    </>
  );
}

export function BacklogCard(): ReactNode {
  const t = useMessages(overviewMessages);
  // The chart's own query, so that one request serves both.
  const { data, error } = useStatistics({ range: DEFAULT_RANGE });
  return (
    <Card title={t("backlog.title")}>
      {data ? <Backlog {...data} /> : error ? <ErrorNote error={error} /> : <LoadingState />}
    </Card>
  );
}
