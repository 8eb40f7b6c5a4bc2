import { CalendarClock } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/endpoints/notice";
import { Button } from "@/components/ui/button";
import { ErrorNote } from "@/components/ui/states";
import { Countdown, Time } from "@/components/ui/time";
import type { LiveEndpoint } from "@/lib/client/api/endpoints";
import { useCan } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { activationMessages } from "@/lib/i18n/messages/ui/activation";

export function ScheduleNotice({ endpoint }: { endpoint: LiveEndpoint }): ReactNode {
  const t = useMessages(activationMessages);
  const canManage = useCan("manage_endpoints");
  const unschedule = useAction(["endpoints"], "DELETE /v1/webhook-endpoints/{id}/schedule", { id: endpoint.id });
  const changes = (["activates_at", "deactivates_at"] as const)
    .flatMap((name) => (endpoint[name] ? [{ name, at: endpoint[name] }] : []))
    .sort((a, b) => a.at.localeCompare(b.at));
  if (changes.length === 0) return null;
  const button = canManage && (
    <Button size="sm" busy={unschedule.isPending} onClick={() => unschedule.mutate()}>
      {t("schedule.callOff", { count: changes.length })}
    </Button>
  );
  return (
    <>
      <Notice tone="neutral" icon={CalendarClock} action={button}>
        {changes.map(({ name, at }) => (
          <p key={name}>
            <span className="font-medium">{t(`schedule.${name}`)}</span> <Time value={at} /> (<Countdown to={at} />)
          </p>
        ))}
      </Notice>
      <ErrorNote error={unschedule.error} />
    </>
  );
}
