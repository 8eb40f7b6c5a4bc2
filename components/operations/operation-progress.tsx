import Link from "next/link";
import type { ReactNode } from "react";
import { STATUS_LOOKS } from "@/components/deliveries/delivery-status";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { TEXT_LINK, useEndpointLink } from "@/components/endpoints/links";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { ErrorNote, LoadingState } from "@/components/ui/states";
import { StatusBadge } from "@/components/ui/status";
import { OPERATION_NOUNS, useOperation } from "@/lib/client/api/bulk-operations";
import { useCan, useSeesAllTenants } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkOperation, BulkOperationWithOutcome } from "@/lib/contracts/history/bulk-operations";
import type { DeliveryStatus } from "@/lib/contracts/history/deliveries";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { sends } from "./actions";
import { FailureCauses } from "./failure-causes";
import { HeldNote } from "./held-note";
import { LeftOutList } from "./left-out-list";

const LOOKS = {
  ...STATUS_LOOKS,
  pending: STATUS_LOOKS.queued,
  stopped: STATUS_LOOKS.skipped,
  escaped: { ...STATUS_LOOKS.delivered, tone: "warning" as const },
  bodyDropped: STATUS_LOOKS.failed,
};

interface ProgressProps {
  operation: BulkOperationWithOutcome;
  /** Its endpoint is inactive, so it waits. */
  waits?: boolean;
  /** Hears that a link is followed. */
  onLeave?: () => void;
}

/** A range has one endpoint, so its deliveries are as many events. */
function unitOf({ endpoint_id }: BulkOperation): "events" | "deliveries" {
  return endpoint_id ? "events" : "deliveries";
}

/** Sending is through when each delivery has been tried. Stopping is through when each has had its turn. */
function measure({ action, outcome, processed, total }: BulkOperationWithOutcome): { all: number; through: number } {
  if (!sends(action)) return { all: total, through: processed };
  const through = outcome.delivered + outcome.retrying + outcome.failed;
  return { all: through + outcome.pending, through };
}

function useHeadline({ operation, waits }: ProgressProps): string {
  const t = useMessages(operationMessages);
  const { action, status, processed, affected, total, outcome } = operation;
  const { all } = measure(operation);
  if (status === "running") return t(waits ? "progress.waits" : `${action}.running`, { processed, total });
  if (status === "cancelled") return t(sends(action) ? "progress.cancelled" : "progress.stopped", { processed, total });
  if (!sends(action)) return t(`${action}.done`, { count: affected });
  if (outcome.pending > 0) return t("progress.sending", { delivered: outcome.delivered, all });
  const missing = all - outcome.delivered;
  return t(`${unitOf(operation)}.${missing > 0 ? "undelivered" : "delivered"}`, { missing, all });
}

function Outcome({ operation: { id, action, endpoint_id, outcome }, onLeave }: ProgressProps): ReactNode {
  const t = useMessages(operationMessages);
  const logLink = useLogLink();
  const endpointLink = useEndpointLink();

  function linkTo(children: ReactNode, className: string, status?: DeliveryStatus): ReactNode {
    const view = { replay_id: id, status };
    const href = endpoint_id ? endpointLink(endpoint_id, "deliveries", view) : logLink(view);
    return (
      <Link
        key={status}
        href={href}
        prefetch={false}
        onClick={onLeave}
        className={cn("tap-target flex items-center", className)}
      >
        {children}
      </Link>
    );
  }

  // To an operation that stops deliveries, one that failed is no bad news, and one that arrived is no success.
  const delivered = sends(action) ? "delivered" : "escaped";
  const failed = sends(action) ? "failed" : "stopped";
  // A count links to the log only where a status lists just those. One that is `retrying` may or may not have been tried again.
  const parts = [
    { name: delivered, count: outcome.delivered, listedAs: outcome.body_dropped > 0 ? undefined : "delivered" },
    { name: "pending", count: outcome.pending, listedAs: undefined },
    { name: "retrying", count: outcome.retrying, listedAs: undefined },
    { name: failed, count: outcome.failed - outcome.body_dropped, listedAs: "failed" },
    { name: "bodyDropped", count: outcome.body_dropped, listedAs: undefined },
  ] as const;
  const badges = parts
    .filter(({ count }) => count > 0)
    .map(({ name, count, listedAs }) => {
      const badge = (
        <StatusBadge key={name} {...LOOKS[name]}>
          {t(`outcome.${name}`, { count })}
        </StatusBadge>
      );
      return listedAs ? linkTo(badge, "rounded-sm *:underline *:underline-offset-2", listedAs) : badge;
    });
  return (
    badges.length > 0 && (
      <div className="flex flex-wrap items-center gap-1.5">
        {badges}
        {linkTo(t("outcome.see"), `${TEXT_LINK} ml-auto`)}
      </div>
    )
  );
}

/** How far an operation has got, and what has become of its deliveries. */
export function Progress(props: ProgressProps): ReactNode {
  const { id, action, status, outcome, left_out, by_customer, endpoint_id } = props.operation;
  const t = useMessages(operationMessages);
  const mayAct = useCan(action === "withdraw" ? "withdraw" : "replay");
  const isOperator = useSeesAllTenants();
  const mayStop = mayAct && (isOperator || by_customer || endpoint_id !== null);
  const stop = useAction(OPERATION_NOUNS, "POST /v1/bulk-operations/{id}/cancel", { id });
  const headline = useHeadline(props);
  const { all, through } = measure(props.operation);
  return (
    <div className="grid grid-cols-1 gap-2.5">
      <div className="flex min-h-7 items-center justify-between gap-3">
        <p role="status" className="font-medium tabular-nums">
          {headline}
        </p>
        {status === "running" && mayStop && (
          <Button size="sm" busy={stop.isPending} onClick={() => stop.mutate()}>
            {t(sends(action) ? "progress.cancel" : "progress.stop")}
          </Button>
        )}
      </div>
      <div
        role="progressbar"
        aria-label={t("progress.label")}
        aria-valuemax={all}
        aria-valuenow={through}
        className="h-1.5 overflow-hidden rounded-full bg-hover"
      >
        <div className="h-full bg-accent transition-[width]" style={{ width: `${(100 * through) / (all || 1)}%` }} />
      </div>
      <Outcome {...props} />
      {sends(action) && outcome.pending > 0 && <HeldNote operationId={id} />}
      {sends(action) && <FailureCauses causes={outcome.causes} unit={unitOf(props.operation)} />}
      <LeftOutList leftOut={left_out} />
      <ErrorNote error={stop.error} />
    </div>
  );
}

/** The same, for a screen that has only the operation's id. */
export function OperationProgress({ id, ...rest }: { id: string } & Omit<ProgressProps, "operation">): ReactNode {
  const { data, error } = useOperation(id);
  return (
    <>
      {data ? <Progress operation={data} {...rest} /> : !error && <LoadingState lines={2} className="py-3" />}
      <ErrorNote error={error} />
    </>
  );
}
