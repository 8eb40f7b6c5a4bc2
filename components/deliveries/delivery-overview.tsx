import { ClipboardList, LinkIcon } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Fact, Facts } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { useBasePath } from "@/lib/client/api-provider";
import { useCaller } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/deliveries";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";
import { DeliveryStatusBadge, explainStatus } from "./delivery-status";
import { supportSummary } from "./support-summary";
import { logQuery } from "./use-log-address";

function CopyableFact({ name, value }: { name: string; value: string }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  return (
    <Fact name={name}>
      <code className="text-xs">{value}</code>
      <CopyButton text={value} label={t("copyFact", { name })} className="ml-auto" />
    </Fact>
  );
}

export function DeliveryOverview({ delivery }: { delivery: Delivery }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  const statusText = useMessages(deliveryStatusMessages);
  const seesAllTenants = useCaller().tenant_id === null;
  const link = `${location.origin}${useBasePath()}/deliveries${logQuery({ delivery: delivery.id })}`;
  const { proves, caveat } = explainStatus(statusText, delivery);

  return (
    <div className="p-4 sm:px-5">
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="mr-auto">
          <DeliveryStatusBadge status={delivery.status} />
        </span>
        <CopyButton
          showLabel
          icon={ClipboardList}
          label={t("copySummary")}
          text={() => supportSummary(t, statusText, delivery)}
        />
        <CopyButton icon={LinkIcon} label={t("copyLink")} text={link} />
      </div>
      <p className="mt-2 font-medium">{proves}</p>
      <p className="mb-3 text-muted">{caveat}</p>
      <Facts>
        {seesAllTenants && <Fact name={t("fact.tenant")}>{delivery.tenant_name}</Fact>}
        <Fact name={t("fact.created")}>
          <Time value={delivery.created_at} style="long" />
        </Fact>
        {delivery.replay && (
          <>
            <Fact name={t("fact.replayedBy")}>{delivery.replay.actor.name}</Fact>
            <Fact name={t("fact.replayReason")}>{delivery.replay.reason}</Fact>
          </>
        )}
        <CopyableFact name={t("fact.url")} value={delivery.endpoint_url} />
        <CopyableFact name={t("fact.endpoint")} value={delivery.endpoint_id} />
        <CopyableFact name={t("fact.event")} value={delivery.event_id} />
        <CopyableFact name={t("fact.delivery")} value={delivery.id} />
      </Facts>
    </div>
  );
}
