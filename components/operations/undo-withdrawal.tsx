import { Undo2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { OPERATION_NOUNS } from "@/lib/client/api/bulk-operations";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkOperation } from "@/lib/contracts/history/bulk-operations";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";

function UndoDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const t = useMessages(operationMessages);
  const undo = useAction(OPERATION_NOUNS, "POST /v1/bulk-operations/{id}/undo", { id });
  return (
    <Dialog title={t("undo.title")} description={t("undo.effect")} onClose={onClose}>
      <Form error={undo.error} onSubmit={({ reason = "" }) => undo.mutate({ reason }, { onSuccess: onClose })}>
        <Field name="reason" label={t("reason")} hint={t("dialog.hiddenReasonHint")} autoComplete="off" />
        <DialogActions busy={undo.isPending}>{t("undo.open")}</DialogActions>
      </Form>
    </Dialog>
  );
}

/** The dialog outlasts its button: an undoing that is cut short shows as done, and a second try does the rest. */
export function UndoWithdrawal({
  operation: { id, status, affected, undone_at },
}: {
  operation: BulkOperation;
}): ReactNode {
  const t = useMessages(operationMessages);
  const [open, setOpen] = useState(false);
  return (
    <>
      {status !== "running" && affected > 0 && !undone_at && (
        <Button icon={Undo2} size="sm" className="justify-self-start" onClick={() => setOpen(true)}>
          {t("undo.open")}
        </Button>
      )}
      {open && <UndoDialog id={id} onClose={() => setOpen(false)} />}
    </>
  );
}
