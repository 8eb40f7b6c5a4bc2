import Link from "next/link";
import type { ReactNode } from "react";
import { STATUS_LOOKS } from "@/components/deliveries/delivery-status";
import { Diagnosis } from "@/components/deliveries/diagnosis";
import { TEXT_LINK, useEndpointLink } from "@/components/endpoints/links";
import { Button } from "@/components/ui/button";
import { ErrorNote } from "@/components/ui/states";
import { StatusBadge } from "@/components/ui/status";
import { useReplayOutcome } from "@/lib/client/api/replay-outcome";
import { useCan } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { BulkReplay } from "@/lib/contracts/history/replays";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";
import { LeftOutList } from "./left-out-list";

const OUTCOMES = [
  ["delivered", STATUS_LOOKS.delivered],
  ["pending", STATUS_LOOKS.queued],
  ["failed", STATUS_LOOKS.failed],
] as const;

export interface ReplayProps {
  endpoint: Endpoint;
  replay: BulkReplay;
}

/** How much of a bulk replay is queued, and what the receiver has made of it. */
export function ReplayProgress({ endpoint, replay, onLeave }: ReplayProps & { onLeave?: () => void }): ReactNode {
  const t = useMessages(recoveryMessages);
  const linkTo = useEndpointLink();
  const canReplay = useCan("replay");
  const { data: outcome, error } = useReplayOutcome(replay);
  const cancel = useAction(["bulk-replays", "endpoints"], "POST /v1/bulk-replays/{id}/cancel", { id: replay.id });
  const { status, replayed, total } = replay;
  const counted = outcome ? outcome.delivered + outcome.failed + outcome.pending : 0;
  const allDelivered = status === "done" && replayed > 0 && outcome?.delivered === replayed;
  const stage = status === "running" && !endpoint.active ? "paused" : status;
  return (
    <div className="grid grid-cols-1 gap-2.5">
      <div className="flex min-h-7 items-center justify-between gap-3">
        <p role="status" className="font-medium tabular-nums">
          {allDelivered ? t("progress.delivered", { count: replayed }) : t(`progress.${stage}`, { replayed, total })}
        </p>
        {status === "running" && canReplay && (
          <Button size="sm" busy={cancel.isPending} onClick={() => cancel.mutate()}>
            {t("progress.cancel")}
          </Button>
        )}
      </div>
      <div
        role="progressbar"
        aria-label={t("progress.label")}
        aria-valuemax={total}
        aria-valuenow={replayed}
        className="h-1.5 overflow-hidden rounded-full bg-hover"
      >
        <div className="h-full bg-accent transition-[width]" style={{ width: `${(100 * replayed) / (total || 1)}%` }} />
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        {OUTCOMES.map(([name, look]) =>
          outcome?.[name] ? (
            <StatusBadge key={name} {...look}>
              {t(`outcome.${name}`, { count: outcome[name] })}
            </StatusBadge>
          ) : null,
        )}
        {outcome?.complete === false && <span className="text-xs text-muted">{t("outcome.newest", { counted })}</span>}
        <Link
          href={linkTo(endpoint.id, "deliveries", { replay_id: replay.id })}
          prefetch={false}
          onClick={onLeave}
          className={`${TEXT_LINK} ml-auto`}
        >
          {t("outcome.see")}
        </Link>
      </div>
      <Diagnosis text={outcome?.lastDiagnosis} />
      <LeftOutList leftOut={replay.left_out} />
      <ErrorNote error={cancel.error ?? error} />
    </div>
  );
}
