import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { withCode } from "@/components/ui/code";
import { Callout } from "@/components/ui/status";
import { useSeesAllTenants } from "@/lib/client/caller";
import { SUMMARY } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import type { ServiceStatus, Trouble } from "@/lib/contracts/history/statistics";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

/** A trouble that stops sending may be why no worker reports, so it is named instead. A tenant is told only that sending is paused. */
function wordingsFor(
  { troubles, live_workers }: ServiceStatus,
  operator: boolean,
): (Trouble | "noWorker" | "paused")[] {
  const stopsSending = troubles.some((trouble) => trouble !== "mail_stuck");
  if (!operator) return stopsSending || live_workers === 0 ? ["paused"] : [];
  return stopsSending || live_workers > 0 ? troubles : ["noWorker", ...troubles];
}

/** Says why nothing is sent, while every page still loads and looks well. */
export function ServiceBanner(): ReactNode {
  const t = useMessages(shellMessages);
  const operator = useSeesAllTenants();
  const { data } = useRead("service", "GET /v1/status", {}, SUMMARY);
  return (
    <div aria-live="polite">
      {(data ? wordingsFor(data, operator) : []).map((wording) => (
        <Callout
          key={wording}
          tone="danger"
          icon={CirclePause}
          className="rounded-none border-b border-danger/25 px-4 md:px-6"
        >
          <strong className="font-semibold">{t(`${wording}.title`)}</strong> {withCode(t(`${wording}.description`))}
        </Callout>
      ))}
    </div>
  );
}
