import { Check, MoveRight, Square, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { StatusBadge, type StatusLook } from "@/components/ui/status";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkOperation } from "@/lib/contracts/history/bulk-operations";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";

const LOOKS: Record<BulkOperation["status"] | "undone", StatusLook> = {
  running: { tone: "accent", icon: MoveRight },
  // Not green: being through says nothing of whether its deliveries arrived.
  done: { tone: "neutral", icon: Check },
  cancelled: { tone: "warning", icon: Square },
  undone: { tone: "neutral", icon: Undo2 },
};

export function OperationStatus({ operation }: { operation: BulkOperation }): ReactNode {
  const t = useMessages(operationMessages);
  const status = operation.undone_at ? "undone" : operation.status;
  return <StatusBadge {...LOOKS[status]}>{t(`status.${status}`)}</StatusBadge>;
}

/** What an operation is called. The replay of a range has the name that the endpoint's page gives it. */
export function useOperationName(): (operation: BulkOperation) => string {
  const t = useMessages(operationMessages);
  return ({ action, endpoint_id }) => t(endpoint_id ? "recovery" : `${action}.name`);
}
