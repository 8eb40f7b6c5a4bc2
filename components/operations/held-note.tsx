import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/status";
import { usePauseCounts } from "@/lib/client/api/pauses";
import { SUMMARY } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";

/** Says why an operation gets no further, if a pause holds its deliveries. */
export function HeldNote({ operationId }: { operationId: string }): ReactNode {
  const t = useMessages(operationMessages);
  const { operator, customer } = usePauseCounts();
  const enabled = operator + customer > 0;
  const held = { replay_id: operationId, status: "held", limit: 1 } as const;
  const { data } = useRead("pauses", "GET /v1/deliveries", held, { ...SUMMARY, enabled });
  return (
    enabled &&
    data?.data[0]?.paused_by && (
      <Callout tone="neutral" icon={Pause} role="status">
        {t("progress.held")}
      </Callout>
    )
  );
}
