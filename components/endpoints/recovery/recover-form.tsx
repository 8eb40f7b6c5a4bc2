import { useState, type ReactNode } from "react";
import { LeftOutList } from "@/components/operations/left-out-list";
import { Button } from "@/components/ui/button";
import { Choice, ChoiceGroup } from "@/components/ui/choices";
import { DialogActions } from "@/components/ui/dialog";
import { Field, VERBATIM } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { MoreSettings } from "@/components/ui/more-settings";
import { LoadingState } from "@/components/ui/states";
import { TimeField } from "@/components/ui/time-field";
import { recentStart, useRecoveryPreview, type Recovery } from "@/lib/client/api/recovery";
import type { Action } from "@/lib/client/requests/use-action";
import { toLocalInput, typedTime } from "@/lib/client/text/typed-values";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkReplay, BulkReplayPreview } from "@/lib/contracts/history/replays";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";

interface RecoverFormProps {
  endpointId: string;
  start: Action<Recovery, BulkReplay>;
}

/**
 * A plain retry needs no explaining, so if only waiting deliveries are counted at first, a reason is offered. It stays when the
 * counts change, since those deliveries may fail for good just before the button is pressed.
 */
function useOfferedReason(counts: BulkReplayPreview | undefined): string {
  const t = useMessages(recoveryMessages);
  const [first, setFirst] = useState(counts);
  if (counts && !first) setFirst(counts);
  return first && first.waiting > 0 && first.failed === 0 ? t("offeredReason") : "";
}

export function RecoverForm({ endpointId, start }: RecoverFormProps): ReactNode {
  const t = useMessages(recoveryMessages);
  const common = useMessages(commonMessages);
  const [sinceText, setSinceText] = useState(() => toLocalInput(recentStart()));
  const [untilText, setUntilText] = useState("");
  // A half-typed time reads as an empty one, which would widen the range.
  const [untilPartial, setUntilPartial] = useState(false);
  const [wanted, setWanted] = useState({ waiting: true, failed: true, skipped: false, missing: false });
  const [typesText, setTypesText] = useState("");
  const since = typedTime(sinceText);
  // The API replays missing events only along with skipped ones, and those only along with failed ones.
  const skipped = wanted.skipped || wanted.missing;
  const ticked = { ...wanted, skipped, failed: wanted.failed || skipped };
  const types = typesText.split(/[\s,]+/).filter(Boolean);
  const scope = { outside_window: skipped, missing: wanted.missing, type: types.length > 0 ? types : undefined };
  const range = since && !untilPartial ? { since, until: typedTime(untilText), ...scope } : null;
  const preview = useRecoveryPreview(endpointId, range);
  const counts = preview.data;
  const [typedReason, setTypedReason] = useState<string>();
  const offeredReason = useOfferedReason(counts);
  const reason = typedReason ?? offeredReason;
  const count = counts ? (ticked.failed ? counts.total : 0) + (ticked.waiting ? counts.waiting : 0) : 0;
  const oldest = counts?.oldest_occurred_at;

  function widen(to: string, form: HTMLFormElement | null): void {
    setSinceText(toLocalInput(to));
    // The button that has the focus is about to go.
    form?.querySelector<HTMLElement>("[name=since]")?.focus();
  }

  // Only the ticks are sent. The counts may be stale by now.
  function submit(): void {
    const retries = ticked.failed ? "include" : "only";
    if (range) start.mutate({ ...range, reason, retries: ticked.waiting ? retries : undefined });
  }

  return (
    <Form error={preview.error ?? start.error} onSubmit={submit}>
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
      {preview.isLoading && <LoadingState lines={3} />}
      {counts && (
        <div aria-busy={preview.isPlaceholderData} className="grid gap-3 rounded-md border bg-sunken p-3">
          <ChoiceGroup label={t("what")}>
            {(["waiting", "failed", "skipped"] as const).map((kind) => (
              <Choice
                key={kind}
                type="checkbox"
                checked={ticked[kind]}
                disabled={(kind === "failed" && skipped) || (kind === "skipped" && wanted.missing)}
                onChange={(event) => setWanted({ ...wanted, [kind]: event.target.checked })}
                label={t(`${kind}.label`, { count: counts[kind] })}
                hint={t(`${kind}.hint`)}
              />
            ))}
          </ChoiceGroup>
          <LeftOutList leftOut={counts.left_out} />
          {oldest && (
            <div className="flex flex-wrap items-center justify-between gap-2">
              <p>{t("older.count", { count: counts.older })}</p>
              <Button size="sm" onClick={(event) => widen(oldest, event.currentTarget.form)}>
                {t("older.widen")}
              </Button>
            </div>
          )}
        </div>
      )}
      <MoreSettings label={t("more")}>
        <Field
          name="type"
          label={t("types")}
          hint={t("typesHint")}
          placeholder="invoice.paid, invoice.voided"
          value={typesText}
          onChange={(event) => setTypesText(event.target.value)}
          {...VERBATIM}
        />
        <Choice
          type="checkbox"
          checked={wanted.missing}
          onChange={(event) => setWanted({ ...wanted, missing: event.target.checked })}
          label={
            t("missing.label") +
            (typeof counts?.missing === "number" ? ` ${t("missing.count", { count: counts.missing })}` : "")
          }
          hint={t("missing.hint")}
        />
      </MoreSettings>
      <Field
        name="reason"
        label={t("reason")}
        hint={t("reasonHint")}
        autoComplete="off"
        value={reason}
        onChange={(event) => setTypedReason(event.target.value)}
      />
      <DialogActions
        busy={start.isPending || (preview.isPlaceholderData && preview.isFetching)}
        disabled={!range || count === 0}
      >
        {t("submit", { count })}
      </DialogActions>
    </Form>
  );
}
