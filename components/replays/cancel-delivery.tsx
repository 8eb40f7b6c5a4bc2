import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorNote } from "@/components/ui/states";
import { DELIVERY_NOUNS } from "@/lib/client/requests/nouns";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { replayMessages } from "@/lib/i18n/messages/ui/replay";

export function CancelDelivery({ id }: { id: string }): ReactNode {
  const t = useMessages(replayMessages);
  const [open, setOpen] = useState(false);
  const cancel = useAction(DELIVERY_NOUNS, "POST /v1/deliveries/{id}/cancel", { id });
  const close = (): void => setOpen(false);
  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        {t("cancel.open")}
      </Button>
      {open && (
        <Dialog title={t("cancel.title")} description={t("cancel.effect")} onClose={close}>
          <ErrorNote error={cancel.error} />
          {/* The usual "Cancel" would be ambiguous here. */}
          <div className="flex flex-wrap justify-end gap-2">
            <Button onClick={close}>{t("cancel.keep")}</Button>
            <Button
              variant="danger"
              busy={cancel.isPending}
              onClick={() => cancel.mutate(undefined, { onSuccess: close })}
            >
              {t("cancel.open")}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
