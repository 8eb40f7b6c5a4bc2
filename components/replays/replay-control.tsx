import { Ban, Repeat2, RotateCw, Timer } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
import { useWait } from "@/components/deliveries/use-wait";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { ErrorNote } from "@/components/ui/states";
import { mayChange } from "@/lib/client/api/deliveries";
import { useEvent } from "@/lib/client/api/events";
import { useRetryNow } from "@/lib/client/api/recovery";
import { useCan } from "@/lib/client/caller";
import { usePreferences } from "@/lib/client/browser/preferences";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { formatSpan } from "@/lib/client/text/time-span";
import { useMessages } from "@/lib/client/use-messages";
import type { ReplayCheck } from "@/lib/contracts/history/replays";
import { replayMessages } from "@/lib/i18n/messages/ui/replay";
import { ReplayDialog, type ReplayTarget } from "./replay-dialog";

type Refusal = NonNullable<ReplayCheck["refusal"]>;

interface ReplayControlProps {
  target: ReplayTarget;
  className?: string;
  /** More buttons for those who may replay. */
  children?: ReactNode;
}

function useRefusalLabel(refusal: Refusal | null | undefined, isPendingItself: boolean): string | undefined {
  const t = useMessages(replayMessages);
  const { locale } = usePreferences();
  if (!refusal) return undefined;
  const { code, retry_after_seconds: seconds } = refusal;
  if (seconds !== null) return t("refusal.cooldown", { wait: formatSpan(locale, seconds) });
  if (code === "replay_pending_work") return t(isPendingItself ? "refusal.pending" : "refusal.othersPending");
  const known = (
    [
      "not_found",
      "event_withdrawn",
      "payload_erased",
      "replay_window_expired",
      "endpoint_inactive",
      "backlog_full",
    ] as const
  ).find((each) => each === code);
  return t(`refusal.${known ?? "other"}`);
}

function Controls({ target, className, children }: ReplayControlProps): ReactNode {
  const t = useMessages(replayMessages);
  const whyId = useId();
  const [open, setOpen] = useState(false);
  const event = useEvent(target.eventId, false).data;
  const erased = [event, ...target.history].some((known) => known?.payload_erased);
  // Live, so a cooldown counts down on the server's clock. A deleted endpoint gives a 404.
  const params = { id: target.eventId, endpoint_id: target.endpointId };
  const options = { refetchInterval: liveUnlessRefused, gcTime: 0 };
  const check = useRead("replay-checks", "GET /v1/webhook-events/{id}/replay-check", params, options);
  const retry = useRetryNow(target.endpointId);
  const forGood = (code: string, detail: string): Refusal => ({ code, detail, retry_after_seconds: null });
  const ofEvent = erased ? forGood("payload_erased", t("erased")) : check.data?.refusal;
  const refusal = check.error?.status === 404 ? forGood("not_found", t("deleted")) : ofEvent;
  const outsideWindow = check.data?.outside_window ?? false;
  const pending = target.history.find(mayChange);
  const refusalLabel = useRefusalLabel(refusal, pending !== undefined);
  const waitsFor = useWait(pending)?.for;
  const isHeldBack = waitsFor === "circuit" || waitsFor === "receiver";
  const mayRetry = pending ? pending.status === "retrying" || isHeldBack : refusal?.code === "replay_pending_work";
  const coolingDown = refusal?.code === "replay_cooldown";
  const Icon = coolingDown ? Timer : refusal ? Ban : Repeat2;
  const unavailable = Boolean(refusal) || check.isPending;

  return (
    <div className={cn("grid grid-cols-1 gap-1.5", className)}>
      <div className="flex flex-wrap gap-1.5">
        {/* Not `disabled`, so that the keyboard can reach it and hear why. */}
        <Button
          icon={Icon}
          size="sm"
          aria-disabled={unavailable || undefined}
          aria-describedby={refusal ? whyId : undefined}
          onClick={() => setOpen(!unavailable)}
          className={cn(
            unavailable &&
              "cursor-not-allowed border-line bg-sunken text-muted tabular-nums shadow-none hover:bg-sunken",
          )}
        >
          {refusalLabel ?? t(outsideWindow ? "outside.open" : "open")}
        </Button>
        {mayRetry && (
          <Button icon={RotateCw} size="sm" busy={retry.isPending} onClick={() => retry.mutate(pending?.id)}>
            {t(pending ? "retry.one" : "retry.all")}
          </Button>
        )}
        {children}
      </div>
      {refusal && (
        <p id={whyId} className="text-xs text-muted">
          {coolingDown ? t("cooldown") : refusal.detail}
        </p>
      )}
      {mayRetry && <ErrorNote error={retry.error} />}
      {mayRetry && retry.data && "retried" in retry.data && (
        <p role="status" className="text-xs">
          {t("retry.done", { count: retry.data.retried })}
        </p>
      )}
      {open && !erased && <ReplayDialog target={target} outsideWindow={outsideWindow} onClose={() => setOpen(false)} />}
    </div>
  );
}

/** The replay button, which says why not before anyone clicks it, and offers "retry now" where that is the way. */
export function ReplayControl(props: ReplayControlProps): ReactNode {
  return useCan("replay") && <Controls {...props} />;
}
