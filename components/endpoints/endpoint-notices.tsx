import { CalendarClock, CircleAlert, History } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorNote } from "@/components/ui/states";
import { Callout, type StatusLook } from "@/components/ui/status";
import { Countdown, Time } from "@/components/ui/time";
import { useUnschedule } from "@/lib/client/api/activation";
import { useLastFailure, type LiveEndpoint } from "@/lib/client/api/endpoints";
import { RECENT_DAYS, useBulkReplays, useMissed } from "@/lib/client/api/recovery";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { activationMessages } from "@/lib/i18n/messages/ui/activation";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";
import { useEndpointLink } from "./links";
import { ReplayCard } from "./recovery/replay-progress";

interface NoticesProps {
  endpoint: LiveEndpoint;
  onRecover: () => void;
}

function Notice({ action, children, ...look }: StatusLook & { action: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Callout {...look} className="*:last:flex-1">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">{children}</div>
        {action}
      </div>
    </Callout>
  );
}

function Failing({ endpoint }: { endpoint: LiveEndpoint }): ReactNode {
  const t = useMessages(endpointMessages);
  const linkTo = useEndpointLink();
  const { data: failure } = useLastFailure(endpoint);
  const link = (
    <Button asChild size="sm">
      <Link href={linkTo(endpoint.id, "deliveries", { delivery: failure?.id })} prefetch={false}>
        {t("failing.see")}
      </Link>
    </Button>
  );
  return (
    <Notice tone="danger" icon={CircleAlert} action={link}>
      <p className="font-medium">{t("failing.title")}</p>
      <p className="min-h-lh">{failure?.diagnosis}</p>
    </Notice>
  );
}

/** Those that were counted as waiting go out by themselves: no more are left than the fewest pending since the count. */
function useStillWaiting(counted: number, countedAt: number, pending: number): number {
  const [last, setLast] = useState({ countedAt, waiting: counted });
  const waiting = Math.min(last.countedAt === countedAt ? last.waiting : counted, pending);
  if (last.countedAt !== countedAt || last.waiting !== waiting) setLast({ countedAt, waiting });
  return waiting;
}

/** Failing, or back with something missed. The counts outlast a failure, so a flaky endpoint's page does not jump. */
function Standing({ endpoint, onRecover, lastRecoveryId }: NoticesProps & { lastRecoveryId?: string }): ReactNode {
  const t = useMessages(recoveryMessages);
  const canReplay = useCan("replay");
  const [dismissed, setDismissed] = useState(false);
  const { health, pending } = endpoint.activity;
  const mayOffer = canReplay && !dismissed && (health === "healthy" || health === "flaky");
  const { data: missed, dataUpdatedAt } = useMissed(endpoint, { enabled: mayOffer, lastRecoveryId });
  const waiting = useStillWaiting(missed?.waiting ?? 0, dataUpdatedAt, pending);
  if (health === "failing") return <Failing endpoint={endpoint} />;
  if (!mayOffer || !missed || missed.failed + waiting === 0) return null;
  const button = (
    <div className="flex flex-wrap gap-1">
      <Button variant="primary" onClick={onRecover}>
        {t("offer.action")}
      </Button>
      <Button variant="ghost" onClick={() => setDismissed(true)} className="text-ink">
        {t("offer.dismiss")}
      </Button>
    </div>
  );
  return (
    <Notice tone="accent" icon={History} action={button}>
      <p className="font-medium">{t("offer.title")}</p>
      <p>
        {missed.failed > 0 && `${t("offer.failed", { count: missed.failed, days: RECENT_DAYS })} `}
        {waiting > 0 && t("offer.waiting", { count: waiting })}
      </p>
    </Notice>
  );
}

function Schedule({ endpoint }: { endpoint: LiveEndpoint }): ReactNode {
  const t = useMessages(activationMessages);
  const canManage = useCan("manage_endpoints");
  const unschedule = useUnschedule(endpoint.id);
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

/** What needs saying on every tab. */
export function EndpointNotices({ endpoint, onRecover }: NoticesProps): ReactNode {
  const replays = useBulkReplays(endpoint.id).data;
  const lastRecoveryId = replays?.[0]?.id;
  const running = replays?.filter(({ status }) => status === "running");
  return (
    <div className="grid grid-cols-1 gap-2 px-4 pb-2 empty:hidden md:px-6">
      {endpoint.active && running?.length === 0 && (
        <Standing key={lastRecoveryId} lastRecoveryId={lastRecoveryId} endpoint={endpoint} onRecover={onRecover} />
      )}
      <Schedule endpoint={endpoint} />
      {running?.map((replay) => (
        <ReplayCard key={replay.id} endpoint={endpoint} replay={replay} />
      ))}
    </div>
  );
}
