import { useState, type ReactNode } from "react";
import { Choice, ChoiceGroup } from "@/components/ui/choices";
import { DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { LoadingState } from "@/components/ui/states";
import { TimeField } from "@/components/ui/time-field";
import type { ApiError } from "@/lib/client/requests/api-client";
import { recentStart, useRecoveryPreview, type ReplayRange } from "@/lib/client/api/recovery";
import { toLocalInput, typedTime } from "@/lib/client/text/typed-values";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";
import { LeftOutList } from "./left-out-list";

export interface Recovery {
  replay: (ReplayRange & { reason: string }) | null;
  retry: boolean;
}

interface RecoverFormProps {
  endpointId: string;
  /** Behind an open circuit, a retry that is brought forward would only wait. */
  offersRetry: boolean;
  busy: boolean;
  error: ApiError | null;
  onSubmit: (recovery: Recovery) => void;
}

export function RecoverForm({ endpointId, offersRetry, busy, error, onSubmit }: RecoverFormProps): ReactNode {
  const t = useMessages(recoveryMessages);
  const common = useMessages(commonMessages);
  const [sinceText, setSinceText] = useState(() => toLocalInput(recentStart()));
  const [untilText, setUntilText] = useState("");
  // A half-typed time reads as an empty one, which would widen the range.
  const [untilPartial, setUntilPartial] = useState(false);
  const [wanted, setWanted] = useState({ waiting: true, failed: true, skipped: false });
  const since = typedTime(sinceText);
  // The API replays skipped events only along with failed ones.
  const range = since && !untilPartial ? { since, until: typedTime(untilText), outside_window: wanted.skipped } : null;
  const preview = useRecoveryPreview(endpointId, range);
  const counts = preview.data;
  const toReplay = counts && (wanted.failed || (wanted.skipped && counts.skipped > 0)) ? counts.total : 0;
  const toRetry = counts && offersRetry && wanted.waiting ? counts.waiting : 0;
  const refusal = preview.error ?? error;

  function submit({ reason = "" }: Record<string, string>): void {
    onSubmit({ replay: range && toReplay > 0 ? { ...range, reason } : null, retry: toRetry > 0 });
  }

  return (
    <Form error={refusal} onSubmit={submit}>
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <TimeField
          label={t("since")}
          value={sinceText}
          onChange={(event) => setSinceText(event.target.value)}
          hint={t("sinceHint")}
          name="since"
          error={since ? undefined : common("time.missing")}
        />
        <TimeField
          label={t("until")}
          value={untilText}
          onChange={(event) => {
            setUntilText(event.target.value);
            setUntilPartial(false);
          }}
          onBlur={(event) => setUntilPartial(event.target.validity.badInput)}
          hint={t("untilHint")}
          name="until"
        />
      </div>
      {preview.isPending && <LoadingState lines={3} />}
      {counts && (
        <div aria-busy={preview.isPlaceholderData} className="grid gap-3 rounded-md border bg-sunken p-3">
          <ChoiceGroup label={t("what")}>
            {(["waiting", "failed", "skipped"] as const).map((kind) => {
              if (kind === "waiting" && !offersRetry) return null;
              const implied = kind === "failed" && wanted.skipped && counts.skipped > 0;
              return (
                <Choice
                  key={kind}
                  type="checkbox"
                  checked={counts[kind] > 0 && (wanted[kind] || implied)}
                  disabled={counts[kind] === 0 || implied}
                  onChange={(event) => setWanted({ ...wanted, [kind]: event.target.checked })}
                  label={t(`${kind}.label`, { count: counts[kind] })}
                  hint={t(`${kind}.hint`)}
                />
              );
            })}
          </ChoiceGroup>
          <LeftOutList leftOut={counts.left_out} />
        </div>
      )}
      <div hidden={counts != null && toReplay === 0}>
        <Field name="reason" label={t("reason")} hint={t("reasonHint")} autoComplete="off" />
      </div>
      <DialogActions busy={busy || preview.isPlaceholderData} disabled={toReplay + toRetry === 0}>
        {t("submit", { count: toReplay + toRetry })}
      </DialogActions>
    </Form>
  );
}
