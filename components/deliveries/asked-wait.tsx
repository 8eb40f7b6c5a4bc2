import type { ReactNode } from "react";
import { useEndpointPolicy } from "@/lib/client/api/endpoints";
import { useMessages } from "@/lib/client/use-messages";
import type { Attempt } from "@/lib/contracts/history/deliveries";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";

/** The `Retry-After` that an attempt was answered with, if any, and what the endpoint's policy makes of it. */
export function AskedWait({ answered, endpoint }: { answered: Attempt; endpoint: Endpoint }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  const { data: policy } = useEndpointPolicy(endpoint);
  const { response_status: status, response_headers: headers } = answered;
  const value = headers?.["retry-after"];
  if (!policy || !value || (status !== 429 && status !== 503)) return null;
  return (
    <p className="pb-1 text-xs wrap-anywhere text-muted">
      {t("retryAfter.asked")} <code>Retry-After: {value}</code>.{" "}
      {t(policy.adaptive ? "retryAfter.heeded" : "retryAfter.ignored")}
    </p>
  );
}
