import type { ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";

/** The URL to show beside a delivery's result: the one that the result came from. */
export function attemptedUrl(delivery: Delivery): string {
  return delivery.last_attempt_url ?? delivery.endpoint_url;
}

/** For a result that stands under the endpoint's current URL. It is nothing, unless the result came from another. */
export function EarlierUrl({ delivery }: { delivery: Delivery | null | undefined }): ReactNode {
  const t = useMessages(deliveryStatusMessages);
  return (
    delivery?.url_changed_since && (
      <span className="block w-full text-xs wrap-anywhere">
        {t("earlierUrl.then")} <code>{delivery.last_attempt_url}</code>
      </span>
    )
  );
}
