import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog, DialogActions, DialogButton } from "@/components/ui/dialog";
import { TextareaField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useErasePayload } from "@/lib/client/api/events";
import { useMessages } from "@/lib/client/use-messages";
import { eventMessages } from "@/lib/i18n/messages/ui/events";

function EraseDialog({ eventId, onClose }: { eventId: string; onClose: () => void }): ReactNode {
  const t = useMessages(eventMessages);
  const erase = useErasePayload(eventId);
  return (
    <Dialog title={t("erase.title")} description={t("erase.effect")} onClose={onClose}>
      <Form error={erase.error} onSubmit={({ reason = "" }) => erase.mutate(reason, { onSuccess: onClose })}>
        <TextareaField name="reason" rows={2} required label={t("erase.reason")} hint={t("erase.reasonHint")} />
        <DialogActions variant="danger" busy={erase.isPending}>
          {t("erase.open")}
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export function ErasePayload({ eventId }: { eventId: string }): ReactNode {
  const t = useMessages(eventMessages);
  const dialog = (close: () => void): ReactNode => <EraseDialog eventId={eventId} onClose={close} />;
  return (
    <DialogButton icon={Eraser} size="sm" variant="ghost" dialog={dialog} className="mt-2 -ml-2">
      {t("erase.open")}
    </DialogButton>
  );
}
