import { useQueryClient } from "@tanstack/react-query";
import { History, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/status";
import { useBasePath, useIsReachable } from "@/lib/client/requests/api-provider";
import { showEarlierAnswer, useIsEarlierAnswerShown } from "@/lib/client/requests/earlier-answer";
import { LIVE_INTERVAL_MS } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { portalMessages } from "@/lib/i18n/messages/ui/portal";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

const FLOATING_NOTICE =
  "pointer-events-auto fixed inset-x-4 bottom-4 z-50 mx-auto w-fit max-w-xl border border-warning/40 shadow-lg";

function Reconnecting(): ReactNode {
  const t = useMessages(shellMessages);
  const portal = useMessages(portalMessages);
  const isPortal = useBasePath() !== "";
  // Keeps asking, so that the end of an outage is noticed on a page that is not live.
  useRead("service", "GET /readyz", {}, { refetchInterval: 2 * LIVE_INTERVAL_MS });
  return (
    <Callout role="alert" tone="warning" icon={Unplug} className={FLOATING_NOTICE}>
      {isPortal ? portal("outage") : t("outage")}
    </Callout>
  );
}

function EarlierAnswer(): ReactNode {
  const t = useMessages(commonMessages);
  const queryClient = useQueryClient();
  return (
    <Callout tone="warning" icon={History} className={FLOATING_NOTICE}>
      <div className="flex items-start gap-2">
        <p>
          <strong className="font-semibold">{t("earlier.title")}</strong> {t("earlier.description")}
        </p>
        <Button size="sm" onClick={() => showEarlierAnswer(queryClient, false)}>
          {t("earlier.dismiss")}
        </Button>
      </div>
    </Callout>
  );
}

/** They float, so that nothing moves when they come and go. */
export function FloatingNotices(): ReactNode {
  const isEarlierAnswer = useIsEarlierAnswerShown();
  return (
    <>
      <div aria-live="assertive">{isEarlierAnswer && <EarlierAnswer />}</div>
      {!useIsReachable() && <Reconnecting />}
    </>
  );
}
