import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { ErrorNote } from "@/components/ui/states";
import { DELIVERY_NOUNS } from "@/lib/client/requests/nouns";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { replayMessages } from "@/lib/i18n/messages/ui/replay";

export function CancelDelivery({ id }: { id: string }): ReactNode {
  const t = useMessages(replayMessages);
  const cancel = useAction(DELIVERY_NOUNS, "POST /v1/deliveries/{id}/cancel", { id });
  const ask = (close: () => void): ReactNode => (
    <Dialog title={t("cancel.title")} description={t("cancel.effect")} onClose={close}>
      <ErrorNote error={cancel.error} />
      {/* The usual "Cancel" would be ambiguous here. */}
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={close}>{t("cancel.keep")}</Button>
        <Button variant="danger" busy={cancel.isPending} onClick={() => cancel.mutate(undefined, { onSuccess: close })}>
          {t("cancel.open")}
        </Button>
      </div>
    </Dialog>
  );
  return (
    <DialogButton size="sm" dialog={ask}>
      {t("cancel.open")}
    </DialogButton>
  );
}
