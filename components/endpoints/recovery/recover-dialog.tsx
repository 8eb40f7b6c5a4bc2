import { Pause, RotateCw } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { CIRCUIT_LOOK } from "@/components/endpoints/endpoint-health";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorNote } from "@/components/ui/states";
import { Callout } from "@/components/ui/status";
import type { LiveEndpoint } from "@/lib/client/api/endpoints";
import { useBulkReplays, useRetryEndpoint, useStartBulkReplay } from "@/lib/client/api/recovery";
import { useMessages } from "@/lib/client/use-messages";
import { circuitMessages } from "@/lib/i18n/messages/ui/circuit";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";
import { RecoverForm, type Recovery } from "./recover-form";
import { ReplayProgress } from "./replay-progress";

export function RecoverDialog({ endpoint, onClose }: { endpoint: LiveEndpoint; onClose: () => void }): ReactNode {
  const t = useMessages(recoveryMessages);
  const circuitText = useMessages(circuitMessages);
  const start = useStartBulkReplay(endpoint.id);
  const retry = useRetryEndpoint(endpoint.id);
  const replay = useBulkReplays(endpoint.id).data?.find(({ id }) => id === start.data?.id) ?? start.data;
  // `isPending` comes a moment too late for a double click.
  const starting = useRef(false);
  const begun = start.isSuccess || retry.isSuccess;

  // The replay goes first: its reason may be refused, and then nothing has happened yet.
  function recover(recovery: Recovery): void {
    const retryIfWanted = (): void => (recovery.retry ? retry.mutate() : retry.reset());
    if (starting.current) return;
    if (!recovery.replay) {
      start.reset();
      return retryIfWanted();
    }
    starting.current = true;
    // A callback given to `mutate` is dropped when the dialog closes. A refusal shows as `start.error`.
    void start
      .mutateAsync(recovery.replay)
      .then(retryIfWanted, retry.reset)
      .finally(() => (starting.current = false));
  }

  return (
    <Dialog title={t("title")} description={t("description", { url: endpoint.url })} onClose={onClose}>
      {!begun && !endpoint.active && (
        <Callout tone="neutral" icon={Pause}>
          {t("inactive")}
        </Callout>
      )}
      {endpoint.active && endpoint.circuit && (
        <Callout {...CIRCUIT_LOOK}>
          <p className="font-medium">{circuitText("recover.title")}</p>
          <p>{circuitText("recover.effect", { count: endpoint.activity.pending })}</p>
        </Callout>
      )}
      {!begun && endpoint.active && (
        <RecoverForm
          endpointId={endpoint.id}
          offersRetry={!endpoint.circuit}
          busy={start.isPending || retry.isPending}
          error={start.error ?? retry.error}
          onSubmit={recover}
        />
      )}
      {begun && (
        <>
          {replay && <ReplayProgress endpoint={endpoint} replay={replay} onLeave={onClose} />}
          {retry.data && (
            <Callout role="status" tone="neutral" icon={RotateCw}>
              {t("retried", { count: retry.data.retried })} {t("stillPending", { count: endpoint.activity.pending })}
            </Callout>
          )}
          <ErrorNote error={retry.error} />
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
