import { useState, type ReactNode } from "react";
import { Consequences } from "@/components/endpoints/consequences";
import { Radios } from "@/components/ui/choices";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { ErrorNote, LoadingState } from "@/components/ui/states";
import { TimeField } from "@/components/ui/time-field";
import { useActivationHistory, type ActivationVerb } from "@/lib/client/api/activation";
import type { LiveEndpoint } from "@/lib/client/api/endpoints";
import { useAction } from "@/lib/client/requests/use-action";
import { typedTime } from "@/lib/client/text/typed-values";
import { useMessages } from "@/lib/client/use-messages";
import { activationMessages } from "@/lib/i18n/messages/ui/activation";
import { circuitMessages } from "@/lib/i18n/messages/ui/circuit";
import { commonMessages } from "@/lib/i18n/messages/ui/common";

interface ActivationDialogProps {
  endpoint: LiveEndpoint;
  verb: ActivationVerb;
  onClose: () => void;
}

export function ActivationDialog({ endpoint, verb, onClose }: ActivationDialogProps): ReactNode {
  const t = useMessages(activationMessages);
  const common = useMessages(commonMessages);
  const circuitText = useMessages(circuitMessages);
  // Such as the end of a maintenance gap that has not begun.
  const [laterOnly] = useState(endpoint.active === (verb === "activate"));
  const [later, setLater] = useState(laterOnly);
  const [timeMissing, setTimeMissing] = useState(false);
  const history = useActivationHistory(endpoint.id);
  const change = useAction(["endpoints"], `POST /v1/webhook-endpoints/{id}/${verb}`, { id: endpoint.id });
  const callsOff = verb === "deactivate" && !later && endpoint.activates_at !== null;

  function submit(values: Record<string, string>): void {
    const at = later ? typedTime(values.at) : null;
    setTimeMissing(later && at === null);
    if (!later || at) change.mutate({ at, reason: values.reason?.trim() || null }, { onSuccess: onClose });
  }

  return (
    <Dialog title={t(`${verb}.title`)} description={endpoint.url} onClose={onClose}>
      <Form error={change.error} onSubmit={submit}>
        {history.data && (
          <Consequences
            lines={[
              [t("subject.new"), t(`${verb}.new`)],
              [t("subject.pending"), t(`${verb}.pending`, { count: endpoint.activity.pending })],
              [t("subject.past"), t(`${verb}.past`, { count: history.data.skippedSince })],
              endpoint.circuit && verb === "activate" ? [circuitText("name"), circuitText("onActivation")] : null,
            ]}
          />
        )}
        {!history.data && (history.error ? <ErrorNote error={history.error} /> : <LoadingState lines={3} />)}
        {!laterOnly && (
          <Radios label={t("when")} options={[false, true]} value={later} onChange={setLater}>
            {(isLater) => (isLater ? [t("later")] : [t("now"), callsOff && t("deactivate.callsOff")])}
          </Radios>
        )}
        {later && (
          <TimeField
            name="at"
            label={t("at")}
            hint={t("atHint")}
            error={timeMissing ? common("time.missing") : undefined}
          />
        )}
        <Field name="reason" label={t("reason")} hint={t("reasonHint")} autoComplete="off" />
        <DialogActions busy={change.isPending}>{t(later ? `${verb}.schedule` : `${verb}.submit`)}</DialogActions>
      </Form>
    </Dialog>
  );
}
