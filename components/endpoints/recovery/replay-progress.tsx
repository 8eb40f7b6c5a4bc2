import Link from "next/link";
import type { ReactNode } from "react";
import { STATUS_LOOKS } from "@/components/deliveries/delivery-status";
import { Diagnosis } from "@/components/deliveries/diagnosis";
import { TEXT_LINK, useEndpointLink } from "@/components/endpoints/links";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ErrorNote } from "@/components/ui/states";
import { StatusBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { useBulkReplays, useCancelBulkReplay } from "@/lib/client/api/recovery";
import { useReplayOutcome } from "@/lib/client/api/replay-outcome";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints";
import type { BulkReplay, LeftOut } from "@/lib/contracts/replays";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";

const OUTCOMES = [
  ["delivered", STATUS_LOOKS.delivered],
  ["pending", STATUS_LOOKS.queued],
  ["failed", STATUS_LOOKS.failed],
] as const;

interface ReplayProps {
  endpoint: Endpoint;
  replay: BulkReplay;
}

export function LeftOutList({ leftOut }: { leftOut: LeftOut }): ReactNode {
  const t = useMessages(recoveryMessages);
  const causes = (Object.keys(leftOut) as (keyof LeftOut)[]).filter((cause) => leftOut[cause] > 0);
  if (causes.length === 0) return null;
  return (
    <p className="text-muted">
      <span className="font-medium text-ink">{t("leftOut.title")}</span>{" "}
      {causes.map((cause) => t(`leftOut.${cause}`, { count: leftOut[cause] })).join("; ")}.
    </p>
  );
}

/** How much of a bulk replay is queued, and what the receiver has made of it. */
export function ReplayProgress({ endpoint, replay, onLeave }: ReplayProps & { onLeave?: () => void }): ReactNode {
  const t = useMessages(recoveryMessages);
  const linkTo = useEndpointLink();
  const canReplay = useCan("replay");
  const { data: outcome, error } = useReplayOutcome(replay);
  const cancel = useCancelBulkReplay(replay.id);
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

export function ReplayCard({ endpoint, replay }: ReplayProps): ReactNode {
  const t = useMessages(recoveryMessages);
  const origin = (
    <span className="wrap-anywhere">
      <Time value={replay.created_at} /> · {replay.actor.name}: <q>{replay.reason}</q>
    </span>
  );
  return (
    <Card title={t(replay.status === "running" ? "running" : "latest")} description={origin}>
      <ReplayProgress endpoint={endpoint} replay={replay} />
    </Card>
  );
}

/** The last one to be over. Those that still run show above the tabs. */
export function LatestRecovery({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const replay = useBulkReplays(endpoint.id).data?.find(({ status }) => status !== "running");
  return replay && <ReplayCard key={replay.id} endpoint={endpoint} replay={replay} />;
}
