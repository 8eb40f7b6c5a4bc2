import { Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/status";
import { useIsReachable } from "@/lib/client/requests/api-provider";
import { LIVE_INTERVAL_MS } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

function Reconnecting(): ReactNode {
  const t = useMessages(shellMessages);
  // Keeps asking, so that the end of an outage is noticed on a page that is not live.
  useRead("service", "GET /readyz", {}, { refetchInterval: 2 * LIVE_INTERVAL_MS });
  return (
    <Callout
      role="alert"
      tone="warning"
      icon={Unplug}
      className="fixed inset-x-4 bottom-4 z-50 mx-auto w-fit border border-warning/40 shadow-lg"
    >
      {t("outage")}
    </Callout>
  );
}

/** It floats, so that nothing moves when it comes and goes. */
export function OutageBanner(): ReactNode {
  return useIsReachable() ? null : <Reconnecting />;
}
