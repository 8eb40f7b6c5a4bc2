import { CalendarClock, Play, PowerOff } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { TEXT_LINK, useEndpointLink } from "@/components/endpoints/links";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { MoreButton } from "@/components/ui/more-button";
import { LoadingOrError } from "@/components/ui/states";
import { Tag, TONES } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { useActivationHistory } from "@/lib/client/api/activation";
import type { LiveEndpoint } from "@/lib/client/api/endpoints";
import { useNow } from "@/lib/client/browser/browser-state";
import { useCan } from "@/lib/client/caller";
import { useActorName } from "@/lib/client/use-actor-name";
import { useMessages } from "@/lib/client/use-messages";
import type { ActivationVerb } from "@/lib/contracts/endpoints/schedule";
import { activationMessages } from "@/lib/i18n/messages/ui/activation";
import { ActivationDialog } from "./activation-dialog";
import { periodsOf, type Period } from "./periods";

const HATCHED = "bg-[repeating-linear-gradient(135deg,var(--color-line-strong)_0_1px,transparent_1px_6px)]";

/** Oldest on the left. Widths grow with the logarithm of time, so that a minute's gap shows beside a year's window. */
function Strip({ periods }: { periods: Period[] }): ReactNode {
  const t = useMessages(activationMessages);
  const now = useNow();
  const weightOf = ({ from, until }: Period): number =>
    Math.log2(4 + Math.max(0, (until ? Date.parse(until) : now) - Date.parse(from)) / 60_000);
  return (
    <div aria-hidden className="mb-5 flex flex-row-reverse gap-0.5 text-xs font-medium">
      {periods.map((period) => (
        <div key={period.from + period.active} style={{ flexGrow: weightOf(period) }} className="min-w-0 basis-0">
          <div
            className={cn(
              "grid h-7 place-items-center overflow-hidden rounded-sm border",
              period.active ? "border-accent" : cn("border-line-strong", HATCHED),
              period.active && (period.tense === "scheduled" ? "bg-accent-soft" : "bg-accent"),
              period.tense === "scheduled" && "border-dashed",
            )}
          >
            {period.skipped > 0 && (
              <span className="rounded-sm bg-surface px-1">{t("number", { count: period.skipped })}</span>
            )}
          </div>
          <div className="mt-1 truncate font-normal text-muted max-sm:hidden">
            {period.tense !== "past" && t(period.tense)}
          </div>
        </div>
      ))}
    </div>
  );
}

function PeriodItem({ endpointId, period }: { endpointId: string; period: Period }): ReactNode {
  const t = useMessages(activationMessages);
  const actorName = useActorName();
  const linkTo = useEndpointLink();
  const { active, from, until, by, reason, skipped, tense } = period;
  const kind = active ? "window" : "gap";
  const Icon = tense === "scheduled" ? CalendarClock : active ? Play : PowerOff;
  return (
    <li className="group relative pb-5 pl-8 last:pb-0">
      <span
        className={cn(
          "absolute top-6 bottom-1 left-2.25 border-l-2 group-last:hidden",
          active ? "border-accent/40" : "border-dotted border-line-strong",
        )}
      />
      <span
        className={cn(
          "absolute left-0 grid size-5 place-items-center rounded-full",
          TONES[active ? "accent" : "neutral"],
        )}
      >
        <Icon className="size-3" strokeWidth={2.5} />
      </span>
      <div className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-semibold">{t(`${kind}.title`)}</span>
        {tense !== "past" && <Tag>{t(tense)}</Tag>}
        <span className="text-xs text-muted max-sm:w-full sm:ml-auto">
          {!until && `${t("since")} `}
          <Time value={from} />
          {until && " – "}
          {until && <Time value={until} />}
        </span>
      </div>
      <p className="wrap-anywhere text-muted">
        {by ? t(tense === "scheduled" ? "scheduledBy" : `${kind}.by`, { name: actorName(by) }) : t("gap.created")}
        {reason && ": "}
        {reason && <q className="text-ink">{reason}</q>}
      </p>
      {skipped > 0 && (
        <Link
          href={linkTo(endpointId, "deliveries", { status: "skipped", since: from, until })}
          prefetch={false}
          className={TEXT_LINK}
        >
          {t("gap.skipped", { count: skipped })}
        </Link>
      )}
      {!active && skipped === 0 && tense !== "scheduled" && <p className="text-muted">{t("gap.noneSkipped")}</p>}
    </li>
  );
}

export function ActivationTimeline({ endpoint }: { endpoint: LiveEndpoint }): ReactNode {
  const t = useMessages(activationMessages);
  const canManage = useCan("manage_endpoints");
  const [scheduling, setScheduling] = useState<ActivationVerb | null>(null);
  const history = useActivationHistory(endpoint.id);
  const { data, error, refetch, hasNextPage } = history;
  if (!data) return <LoadingOrError error={error} onRetry={refetch} />;
  const periods = periodsOf(endpoint, { ...data, complete: !hasNextPage });
  const buttons = (["deactivate", "activate"] as const).map((verb) => (
    <Button key={verb} onClick={() => setScheduling(verb)}>
      {t(`${verb}.schedule`)}
    </Button>
  ));
  return (
    <Card title={t("title")} description={t("description")} actions={canManage && buttons}>
      <Strip periods={periods} />
      <ol>
        {periods.map((period) => (
          <PeriodItem key={period.from + period.active} endpointId={endpoint.id} period={period} />
        ))}
      </ol>
      <MoreButton list={history} size="sm" className="mt-4 ml-8">
        {t("earlier")}
      </MoreButton>
      {scheduling && (
        <ActivationDialog endpoint={endpoint} verb={scheduling} laterOnly onClose={() => setScheduling(null)} />
      )}
    </Card>
  );
}
