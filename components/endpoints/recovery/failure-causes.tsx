import type { ReactNode } from "react";
import { Diagnosis } from "@/components/deliveries/diagnosis";
import { useMessages } from "@/lib/client/use-messages";
import type { FailureCause } from "@/lib/contracts/history/replays";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";

/** Why a recovery's deliveries failed, the commonest cause first. */
export function FailureCauses({ causes }: { causes: FailureCause[] }): ReactNode {
  const t = useMessages(recoveryMessages);
  const statusText = useMessages(deliveryStatusMessages);
  return causes.map(({ count, reason, diagnosis }) => {
    const why = diagnosis ?? statusText(`proves.${reason ?? "failed"}`);
    return <Diagnosis key={why} text={t("outcome.cause", { count, why })} />;
  });
}
