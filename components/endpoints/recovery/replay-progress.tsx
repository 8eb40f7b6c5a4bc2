import Link from "next/link";
import type { ReactNode } from "react";
import { STATUS_LOOKS } from "@/components/deliveries/delivery-status";
import { TEXT_LINK, useEndpointLink } from "@/components/endpoints/links";
import { Button } from "@/components/ui/button";
import { ErrorNote } from "@/components/ui/states";
import { StatusBadge } from "@/components/ui/status";
import { useReplayOutcome } from "@/lib/client/api/recovery";
import { useCan } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { BulkReplay, BulkReplayOutcome } from "@/lib/contracts/history/replays";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";
import { FailureCauses } from "./failure-causes";
import { LeftOutList } from "./left-out-list";

const OUTCOMES = [
  ["delivered", STATUS_LOOKS.delivered],
  ["pending", STATUS_LOOKS.queued],
  ["retrying", STATUS_LOOKS.retrying],
  ["failed", STATUS_LOOKS.failed],
] as const;

export interface ReplayProps {
  endpoint: Endpoint;
  replay: BulkReplay;
}

function countEvents({ delivered, pending, retrying, failed }: BulkReplayOutcome): { all: number; tried: number } {
  const tried = delivered + retrying + failed;
  return { all: tried + pending, tried };
}

function useHeadline({ endpoint, replay }: ReplayProps, outcome: BulkReplayOutcome | undefined): string {
  const t = useMessages(recoveryMessages);
  const { status, replayed, total } = replay;
  if (status !== "done")
    return t(`progress.${status === "running" && !endpoint.active ? "paused" : status}`, { replayed, total });
  if (!outcome) return "";
  const { delivered, pending } = outcome;
  const { all } = countEvents(outcome);
  if (pending > 0) return t("progress.sending", { delivered, all });
  return delivered === all
    ? t("progress.delivered", { all })
    : t("progress.undelivered", { missing: all - delivered, all });
}

/** How far a recovery has got, and what the receiver has made of it. */
export function ReplayProgress({ endpoint, replay, onLeave }: ReplayProps & { onLeave?: () => void }): ReactNode {
  const t = useMessages(recoveryMessages);
  const linkTo = useEndpointLink();
  const canReplay = useCan("replay");
  const { data: outcome, error } = useReplayOutcome(replay);
  const cancel = useAction(["bulk-replays", "endpoints"], "POST /v1/bulk-replays/{id}/cancel", { id: replay.id });
  const headline = useHeadline({ endpoint, replay }, outcome);
  const { all, tried } = outcome ? countEvents(outcome) : { all: replay.total + replay.retried, tried: 0 };
  return (
    <div className="grid grid-cols-1 gap-2.5">
      <div className="flex min-h-7 items-center justify-between gap-3">
        <p role="status" className="font-medium tabular-nums">
          {headline}
        </p>
        {replay.status === "running" && canReplay && (
          <Button size="sm" busy={cancel.isPending} onClick={() => cancel.mutate()}>
            {t("progress.cancel")}
          </Button>
        )}
      </div>
      <div
        role="progressbar"
        aria-label={t("progress.label")}
        aria-valuemax={all}
        aria-valuenow={tried}
        className="h-1.5 overflow-hidden rounded-full bg-hover"
      >
        <div className="h-full bg-accent transition-[width]" style={{ width: `${(100 * tried) / (all || 1)}%` }} />
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        {OUTCOMES.map(([name, look]) =>
          outcome?.[name] ? (
            <StatusBadge key={name} {...look}>
              {t(`outcome.${name}`, { count: outcome[name] })}
            </StatusBadge>
          ) : null,
        )}
        <Link
          href={linkTo(endpoint.id, "deliveries", { replay_id: replay.id })}
          prefetch={false}
          onClick={onLeave}
          className={`${TEXT_LINK} ml-auto`}
        >
          {t("outcome.see")}
        </Link>
      </div>
      <FailureCauses causes={outcome?.causes ?? []} />
      <LeftOutList leftOut={replay.left_out} />
      <ErrorNote error={cancel.error ?? error} />
    </div>
  );
}
