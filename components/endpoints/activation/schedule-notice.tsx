import { CalendarClock } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
import { Notice } from "@/components/endpoints/notice";
import { Button } from "@/components/ui/button";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import { ErrorNote } from "@/components/ui/states";
import { Countdown } from "@/components/ui/time";
import type { LiveEndpoint } from "@/lib/client/api/endpoints";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useCan } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { formatTime } from "@/lib/client/text/format";
import { useMessages } from "@/lib/client/use-messages";
import { missingFrom, planCancellation, type ScheduledChange } from "@/lib/contracts/endpoints/schedule";
import { activationMessages } from "@/lib/i18n/messages/ui/activation";
import { ChangeText } from "./plan-preview";

/** The notice is above every tab, so a long schedule starts folded. */
const SHOWN_AT_FIRST = 4;

function ChangeItem({ endpoint, change }: { endpoint: LiveEndpoint; change: ScheduledChange }): ReactNode {
  const t = useMessages(activationMessages);
  const { locale } = usePreferences();
  const canManage = useCan("manage_endpoints");
  const textId = useId();
  const [asking, setAsking] = useState(false);
  const { id } = endpoint;
  const callOff = useAction(["endpoints"], "DELETE /v1/webhook-endpoints/{id}/schedule", { id, at: change.at });
  const [, follower] = missingFrom(planCancellation(endpoint, change.at), endpoint.schedule);
  const close = (): void => setAsking(false);
  return (
    <li className="grid grid-cols-1 gap-1 py-1">
      <div className="flex items-center gap-4">
        <p id={textId} className="min-w-0 flex-1">
          <ChangeText change={change} />{" "}
          <span className="whitespace-nowrap">
            (<Countdown to={change.at} />)
          </span>
        </p>
        {canManage && (
          <Button
            size="sm"
            aria-describedby={textId}
            busy={callOff.isPending}
            onClick={() => (follower ? setAsking(true) : callOff.mutate())}
          >
            {t("schedule.callOff")}
          </Button>
        )}
      </div>
      {!asking && <ErrorNote error={callOff.error} />}
      {asking && follower && (
        <DeleteDialog
          title={t("schedule.callOffTitle")}
          consequence={t(`${change.action}.takesAlong`, {
            at: formatTime(locale, change.at, "short"),
            next: formatTime(locale, follower.at, "short"),
          })}
          verb={t("schedule.callOffBoth")}
          action={callOff}
          onDeleted={close}
          onClose={close}
        />
      )}
    </li>
  );
}

export function ScheduleNotice({ endpoint }: { endpoint: LiveEndpoint }): ReactNode {
  const t = useMessages(activationMessages);
  const [unfolded, setUnfolded] = useState(false);
  const { schedule } = endpoint;
  if (schedule.length === 0) return null;
  return (
    <Notice tone="neutral" icon={CalendarClock} action={null}>
      <ol aria-label={t("schedule.title")} className="-my-1 divide-y divide-line-strong/40">
        {schedule.slice(0, unfolded ? undefined : SHOWN_AT_FIRST).map((change) => (
          <ChangeItem key={change.at} endpoint={endpoint} change={change} />
        ))}
      </ol>
      {schedule.length > SHOWN_AT_FIRST && (
        <Button size="sm" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)} className="mt-2">
          {unfolded ? t("schedule.fewer") : t("schedule.all", { count: schedule.length })}
        </Button>
      )}
    </Notice>
  );
}
