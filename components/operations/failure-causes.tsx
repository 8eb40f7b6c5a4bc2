import type { ReactNode } from "react";
import { Diagnosis } from "@/components/deliveries/diagnosis";
import { useMessages } from "@/lib/client/use-messages";
import type { FailureCause } from "@/lib/contracts/history/replays";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";

/** Why an operation's deliveries failed, the commonest cause first. */
export function FailureCauses({ causes, unit }: { causes: FailureCause[]; unit: "events" | "deliveries" }): ReactNode {
  const t = useMessages(operationMessages);
  const statusText = useMessages(deliveryStatusMessages);
  return causes.map(({ count, reason, diagnosis }) => {
    const why = diagnosis ?? statusText(`proves.${reason ?? "failed"}`);
    return <Diagnosis key={why} text={t(`${unit}.cause`, { count, why })} />;
  });
}
