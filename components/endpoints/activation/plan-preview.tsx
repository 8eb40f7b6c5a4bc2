import { CalendarClock, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { useMessages } from "@/lib/client/use-messages";
import {
  changesNothing,
  missingFrom,
  type ActivationVerb,
  type ScheduledChange,
  type Timetable,
} from "@/lib/contracts/endpoints/schedule";
import { activationMessages } from "@/lib/i18n/messages/ui/activation";

export function ChangeText({ change }: { change: ScheduledChange }): ReactNode {
  const t = useMessages(activationMessages);
  return (
    <>
      <span className="font-medium">{t(`schedule.${change.action}`)}</span> <Time value={change.at} />
    </>
  );
}

interface PlanPreviewProps {
  timetable: Timetable;
  plan: ScheduledChange[];
  verb: ActivationVerb;
}

/** Says that a change would do nothing, or which scheduled ones it takes away. */
export function PlanPreview({ timetable, plan, verb }: PlanPreviewProps): ReactNode {
  const t = useMessages(activationMessages);
  if (changesNothing(timetable, plan)) {
    return (
      <Callout tone="warning" icon={TriangleAlert}>
        {t(`${verb}.nothing`)}
      </Callout>
    );
  }
  const replaced = missingFrom(plan, timetable.schedule);
  if (replaced.length === 0) return null;
  return (
    <Callout tone="warning" icon={CalendarClock}>
      <p>{t("schedule.replaces", { count: replaced.length })}</p>
      <ul>
        {replaced.map((change) => (
          <li key={change.at}>
            <ChangeText change={change} />
          </li>
        ))}
      </ul>
    </Callout>
  );
}
