import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { CIRCUIT_LOOK } from "@/components/endpoints/endpoint-health";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Callout } from "@/components/ui/status";
import type { LiveEndpoint } from "@/lib/client/api/endpoints";
import { useBulkReplays, useStartBulkReplay } from "@/lib/client/api/recovery";
import { useMessages } from "@/lib/client/use-messages";
import { circuitMessages } from "@/lib/i18n/messages/ui/circuit";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";
import { RecoverForm } from "./recover-form";
import { ReplayProgress } from "./replay-progress";

export function RecoverDialog({ endpoint, onClose }: { endpoint: LiveEndpoint; onClose: () => void }): ReactNode {
  const t = useMessages(recoveryMessages);
  const circuitText = useMessages(circuitMessages);
  const start = useStartBulkReplay(endpoint.id);
  const replay = useBulkReplays(endpoint.id).data?.find(({ id }) => id === start.data?.id) ?? start.data;
  return (
    <Dialog title={t("title")} description={t("description", { url: endpoint.url })} onClose={onClose}>
      {!replay && !endpoint.active && (
        <Callout tone="neutral" icon={Pause}>
          {t("inactive")}
        </Callout>
      )}
      {endpoint.active && endpoint.circuit && (
        <Callout {...CIRCUIT_LOOK}>
          <p className="font-medium">{circuitText("recover.title")}</p>
          <p>{circuitText("recover.effect")}</p>
        </Callout>
      )}
      {!replay && endpoint.active && <RecoverForm endpointId={endpoint.id} start={start} />}
      {replay && (
        <>
          <ReplayProgress endpoint={endpoint} replay={replay} onLeave={onClose} />
          <div className="flex items-center justify-between gap-4">
            <p className="text-xs text-muted">{t("carriesOn")}</p>
            <Button autoFocus onClick={onClose}>
              {t("done")}
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
