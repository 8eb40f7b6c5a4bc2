import { PAUSED_LOOK } from "@/components/pauses/pause-notice";
import { CalendarClock, Play, PowerOff } from "lucide-react";
import type { ReactNode } from "react";
import { StatusBadge, type StatusLook } from "@/components/ui/status";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";

const LOOKS = {
  active: { tone: "accent", icon: Play },
  paused: PAUSED_LOOK,
  inactive: { tone: "neutral", icon: PowerOff },
} satisfies Record<string, StatusLook>;

/** An inactive endpoint skips new events even under a pause, so that is what it shows. */
export function EndpointState({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useMessages(endpointMessages);
  const { active, paused_by, activates_at, deactivates_at } = endpoint;
  const state = !active ? "inactive" : paused_by ? "paused" : "active";
  return (
    <span className="inline-flex items-center gap-1.5 align-middle">
      <StatusBadge {...LOOKS[state]}>{t(`state.${state}`)}</StatusBadge>
      {(activates_at ?? deactivates_at) && (
        <CalendarClock role="img" aria-label={t("state.scheduled")} className="text-muted" />
      )}
    </span>
  );
}
