import { Ban, Undo2 } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useOperationLink } from "@/components/operations/links";
import { Dialog, DialogActions, DialogButton } from "@/components/ui/dialog";
import { TextareaField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Callout } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { mayChange } from "@/lib/client/api/deliveries";
import { useCan } from "@/lib/client/caller";
import { DELIVERY_NOUNS } from "@/lib/client/requests/nouns";
import { useAction } from "@/lib/client/requests/use-action";
import { useActorName } from "@/lib/client/use-actor-name";
import { useMessages } from "@/lib/client/use-messages";
import type { EventDetail } from "@/lib/contracts/history/events";
import { withdrawalMessages } from "@/lib/i18n/messages/ui/withdrawal";

const STEPS = {
  withdraw: { route: "POST /v1/webhook-events/{id}/withdraw", permission: "withdraw", icon: Ban, variant: "danger" },
  undo: {
    route: "POST /v1/webhook-events/{id}/undo-withdrawal",
    permission: "manage_installation",
    icon: Undo2,
    variant: "primary",
  },
} as const;

interface StepProps {
  step: keyof typeof STEPS;
  event: EventDetail;
}

function StepDialog({ step, event, onClose }: StepProps & { onClose: () => void }): ReactNode {
  const t = useMessages(withdrawalMessages);
  const action = useAction(DELIVERY_NOUNS, STEPS[step].route, { id: event.id });
  const pending = event.deliveries.filter(mayChange).length;
  return (
    <Dialog title={t(`${step}.title`)} description={t(`${step}.effect`, { pending })} onClose={onClose}>
      <Form error={action.error} onSubmit={({ reason = "" }) => action.mutate({ reason }, { onSuccess: onClose })}>
        <TextareaField name="reason" rows={2} required label={t("reason")} hint={t("reasonHint")} />
        <DialogActions variant={STEPS[step].variant} busy={action.isPending}>
          {t(`${step}.open`)}
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function StepButton(props: StepProps): ReactNode {
  const t = useMessages(withdrawalMessages);
  const { permission, icon } = STEPS[props.step];
  if (!useCan(permission)) return null;
  return (
    <DialogButton icon={icon} size="sm" dialog={(close) => <StepDialog {...props} onClose={close} />} className="mt-2">
      {t(`${props.step}.open`)}
    </DialogButton>
  );
}

export function WithdrawButton({ event }: { event: EventDetail }): ReactNode {
  return !event.withdrawn && <StepButton step="withdraw" event={event} />;
}

/** That the event is withdrawn and, for an operator, by whom and why. */
export function WithdrawalNotice({ event }: { event: EventDetail }): ReactNode {
  const t = useMessages(withdrawalMessages);
  const actorName = useActorName();
  const operationLink = useOperationLink();
  if (!event.withdrawn) return null;
  return (
    <Callout role="status" tone="warning" icon={Ban} className="mb-3">
      <p className="font-medium">{t("notice")}</p>
      {event.withdrawals.map(({ reason, actor, operation_id, created_at }) => (
        <div key={operation_id} className="mt-1.5">
          <p className="whitespace-pre-line">{reason}</p>
          <p className="text-xs">
            {actorName(actor)} · <Time value={created_at} />
            {operation_id && (
              <Link href={operationLink(operation_id)} prefetch={false} className="ml-2 underline">
                {t("operation")}
              </Link>
            )}
          </p>
        </div>
      ))}
      <StepButton step="undo" event={event} />
    </Callout>
  );
}
