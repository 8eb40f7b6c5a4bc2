import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { usePreferences } from "@/lib/client/browser/preferences";
import { formatSpan } from "@/lib/client/text/time-span";
import { useMessages } from "@/lib/client/use-messages";
import type { Policy } from "@/lib/contracts/policies/policy";
import { nextRetryDelaySeconds, plannedDelaysSeconds } from "@/lib/contracts/policies/retry-schedule";
import { retryScheduleMessages } from "@/lib/i18n/messages/ui/retry-schedule";

const MOST_STEPS = 16;
const KNOT = "grid h-5 min-w-5 place-items-center rounded-full px-1 text-xs leading-none font-semibold";

interface Step {
  delay: number;
  times: number;
  lastAttempt: number;
}

/** Three or more equal delays in a row make one step. */
function stepsOf(delays: number[]): Step[] {
  const steps: Step[] = [];
  delays.forEach((delay, place) => {
    const last = steps.at(-1);
    const joins = last?.delay === delay && (last.times > 1 || delays[place + 1] === delay);
    if (joins) Object.assign(last, { times: last.times + 1, lastAttempt: place + 2 });
    else steps.push({ delay, times: 1, lastAttempt: place + 2 });
  });
  return steps;
}

/** Such as "5 attempts over 26 h 35 min". */
export function ScheduleSummary({ policy }: { policy: Policy }): ReactNode {
  const t = useMessages(retryScheduleMessages);
  const { locale } = usePreferences();
  const delays = plannedDelaysSeconds(policy);
  const total = delays.reduce((sum, delay) => sum + delay, 0);
  const attempts = delays.length + 1;
  const progress = { failedAttempts: attempts, spentSeconds: total };
  if ("give_up_seconds" in policy.retry && nextRetryDelaySeconds({ ...policy, jitter: 0 }, progress) !== null) {
    return t("many", { attempts, span: formatSpan(locale, policy.retry.give_up_seconds) });
  }
  return attempts === 1 ? t("once") : t("summary", { attempts, span: formatSpan(locale, total) });
}

/** The attempts as knots on a cord, with the wait between each two. */
export function RetrySchedule({ policy }: { policy: Policy }): ReactNode {
  const t = useMessages(retryScheduleMessages);
  const { locale } = usePreferences();
  const steps = stepsOf(plannedDelaysSeconds(policy));
  return (
    <figure aria-label={t("title")} className="rounded-md border bg-sunken px-3 py-2.5 tabular-nums">
      <figcaption>
        <span className="font-medium">
          <ScheduleSummary policy={policy} />
        </span>
        {policy.jitter > 0 && steps.length > 0 && (
          <span className="text-muted"> · {t("jitter", { percent: policy.jitter * 100 })}</span>
        )}
      </figcaption>
      <ol className="mt-1 flex flex-wrap items-end gap-y-1">
        <li className={cn(KNOT, "bg-accent text-on-accent")}>
          <span className="sr-only">{t("first")}</span>
          <span aria-hidden>1</span>
        </li>
        {steps.slice(0, MOST_STEPS).map(({ delay, times, lastAttempt }) => {
          const wait = formatSpan(locale, delay) + (times > 1 ? ` × ${times}` : "");
          return (
            <li key={lastAttempt} className="flex max-w-36 grow items-end">
              <span className="sr-only">{t("step", { wait, attempt: lastAttempt })}</span>
              <span
                aria-hidden
                className={cn(
                  "mb-2.5 grow border-b border-line-strong px-1 text-center text-xs whitespace-nowrap text-muted",
                  times > 1 && "border-dashed",
                )}
              >
                {wait}
              </span>
              <span aria-hidden className={cn(KNOT, "border border-accent/40 bg-surface text-accent")}>
                {lastAttempt}
              </span>
            </li>
          );
        })}
        {steps.length > MOST_STEPS && <li className="pl-2 text-xs leading-5 text-muted">{t("more")}</li>}
      </ol>
    </figure>
  );
}
