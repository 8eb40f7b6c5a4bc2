import type { ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkLeftOut, LeftOutCause } from "@/lib/contracts/history/bulk-operations";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";

export function LeftOutList({ leftOut }: { leftOut: Partial<BulkLeftOut> }): ReactNode {
  const t = useMessages(operationMessages);
  const causes = (Object.entries(leftOut) as [LeftOutCause, number][]).filter(([, count]) => count > 0);
  if (causes.length === 0) return null;
  return (
    <p className="text-muted">
      <span className="font-medium text-ink">{t("leftOut.title")}</span>{" "}
      {causes.map(([cause, count]) => t(`leftOut.${cause}`, { count })).join("; ")}.
    </p>
  );
}
