import { Check, CheckCheck, Clock, Minus, MoveRight, Pause, RotateCw, X } from "lucide-react";
import type { ReactNode } from "react";
import { StatusBadge, type StatusLook } from "@/components/ui/status";
import { Countdown } from "@/components/ui/time";
import { useNow } from "@/lib/client/browser/browser-state";
import { useMessages, type Translate } from "@/lib/client/use-messages";
import type { AttemptError, Delivery, DeliveryStatus } from "@/lib/contracts/history/deliveries";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";

export const STATUS_LOOKS: Record<DeliveryStatus, StatusLook> = {
  delivered: { tone: "success", icon: Check },
  failed: { tone: "danger", icon: X },
  retrying: { tone: "warning", icon: RotateCw },
  sending: { tone: "accent", icon: MoveRight },
  queued: { tone: "neutral", icon: Clock },
  held: { tone: "neutral", icon: Pause },
  skipped: { tone: "neutral", icon: Minus },
};

export const STATUSES = Object.keys(STATUS_LOOKS) as DeliveryStatus[];

export type TranslateStatus = Translate<typeof deliveryStatusMessages.en>;

const RESOLVED_LOOK: StatusLook = { tone: "success", icon: CheckCheck };

type ShownStatus = DeliveryStatus | "resolved";

/** What a replay has made up for keeps its status in the API, but must not read as lost. */
export function shownStatus({ status, resolved_by }: Delivery): ShownStatus {
  return resolved_by ? "resolved" : status;
}

export function DeliveryStatusBadge({ status }: { status: ShownStatus }): ReactNode {
  const t = useMessages(deliveryStatusMessages);
  return (
    <StatusBadge {...(status === "resolved" ? RESOLVED_LOOK : STATUS_LOOKS[status])}>
      {t(`status.${status}`)}
    </StatusBadge>
  );
}

/** The receiver's status code, or else why there was none. */
export function ResponseCode({ status, error }: { status: number | null; error: AttemptError | null }): ReactNode {
  const t = useMessages(deliveryStatusMessages);
  if (status !== null) return <code className="text-xs">{status}</code>;
  return error && t(`error.${error}`);
}

/** A retry that is due may wait a long time for a slot, a rate limit or a circuit, so it does not stay at "now". */
export function NextRetry({ at }: { at: string }): ReactNode {
  const t = useMessages(deliveryStatusMessages);
  return Date.parse(at) > useNow() ? <Countdown to={at} /> : <span className="text-muted">{t("inLine")}</span>;
}
