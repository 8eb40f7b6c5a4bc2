import { ZapOff } from "lucide-react";
import type { ReactNode } from "react";
import { HealthBadge } from "@/components/statistics/health-badge";
import { StatusBadge, type StatusLook } from "@/components/ui/status";
import { Tooltip } from "@/components/ui/tooltip";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints";
import { circuitMessages } from "@/lib/i18n/messages/ui/circuit";

export const CIRCUIT_LOOK: StatusLook = { tone: "danger", icon: ZapOff };

/** An open circuit takes the place of the health, which says less and can lag behind it. */
export function EndpointHealth({ endpoint: { circuit, activity } }: { endpoint: Endpoint }): ReactNode {
  const t = useMessages(circuitMessages);
  if (!circuit) return activity && <HealthBadge health={activity.health} />;
  return (
    <Tooltip content={t("means")}>
      <span>
        <StatusBadge {...CIRCUIT_LOOK}>{t("open")}</StatusBadge>
      </span>
    </Tooltip>
  );
}
