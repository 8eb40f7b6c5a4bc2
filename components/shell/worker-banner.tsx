import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { withCode } from "@/components/ui/code";
import { Callout } from "@/components/ui/status";
import { useServiceStatus } from "@/lib/client/api/statistics";
import { useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

/** Without a worker everything else looks well, and nothing is sent. */
export function WorkerBanner(): ReactNode {
  const t = useMessages(shellMessages);
  const wording = useSeesAllTenants() ? "noWorker" : "paused";
  const { data } = useServiceStatus();
  return (
    <div aria-live="polite">
      {data?.live_workers === 0 && (
        <Callout tone="danger" icon={CirclePause} className="rounded-none border-b border-danger/25 px-4 md:px-6">
          <strong className="font-semibold">{t(`${wording}.title`)}</strong> {withCode(t(`${wording}.description`))}
        </Callout>
      )}
    </div>
  );
}
