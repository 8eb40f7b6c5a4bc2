import { CalendarClock, Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/ui/status";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";

export function EndpointState({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useMessages(endpointMessages);
  const { active, activates_at, deactivates_at } = endpoint;
  return (
    <span className="inline-flex items-center gap-1.5 align-middle">
      <StatusBadge tone={active ? "accent" : "neutral"} icon={active ? Play : Pause}>
        {t(active ? "state.active" : "state.inactive")}
      </StatusBadge>
      {(activates_at ?? deactivates_at) && (
        <CalendarClock role="img" aria-label={t("state.scheduled")} className="text-muted" />
      )}
    </span>
  );
}
