import { scopeOf } from "@/lib/contracts/endpoints/pause-scope";
import type { ReactNode } from "react";
import { Consequences } from "@/components/endpoints/consequences";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { PAUSE_NOUNS, usePauser, type PauseTarget } from "@/lib/client/api/pauses";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { pauseMessages } from "@/lib/i18n/messages/ui/pauses";

interface PauseDialogProps {
  target: PauseTarget;
  /** The tenant's name or the endpoint's URL. */
  name?: string;
  onClose: () => void;
  /** What else could be done. */
  children?: ReactNode;
}

export function PauseDialog({ target, name, onClose, children }: PauseDialogProps): ReactNode {
  const t = useMessages(pauseMessages);
  const pauser = usePauser();
  const isOperator = pauser === "operator";
  const pause = useAction(PAUSE_NOUNS, "POST /v1/pauses", {});
  return (
    <Dialog title={t(`pause.title.${scopeOf(target)}`)} description={name} onClose={onClose}>
      <Form
        error={pause.error}
        onSubmit={({ reason = "" }) => pause.mutate({ ...target, reason }, { onSuccess: onClose })}
      >
        <Consequences
          lines={[
            [t("subject.new"), t("pause.new")],
            [t("subject.pending"), isOperator ? t("pause.pending") : `${t("pause.pending")} ${t("pause.expiry")}`],
            isOperator ? [t("subject.customers"), t("pause.customers")] : null,
          ]}
        />
        <Field name="reason" label={t("pause.reason")} hint={t(`pause.hint.${pauser}`)} autoComplete="off" />
        {children}
        <DialogActions busy={pause.isPending}>{t("pause.submit")}</DialogActions>
      </Form>
    </Dialog>
  );
}
