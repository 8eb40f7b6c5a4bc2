import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Filter, TenantFilter, TextFilter } from "@/components/log/filters";
import { LogSearch, type IdKind } from "@/components/log/log-search";
import { TimeFilter } from "@/components/log/time-filter";
import type { Address } from "@/components/log/use-address";
import { FilterOption } from "@/components/ui/filter-chip";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";
import { DeliveryStatusBadge, STATUSES } from "./delivery-status";
import { useLogLink } from "./use-log-address";

interface LogFilterBarProps {
  address: Address;
  tenantName?: string;
  ofOneEndpoint: boolean;
}

export function LogFilterBar({ address, tenantName, ofOneEndpoint }: LogFilterBarProps): ReactNode {
  const statusText = useMessages(deliveryStatusMessages);
  const router = useRouter();
  const logLink = useLogLink();
  const { filters, setFilters } = address;
  const status = STATUSES.find((known) => known === filters.status);

  function jumpTo(kind: IdKind, id: string): void {
    if (kind === "delivery") return address.select(id);
    if (kind === "endpoint_id" && ofOneEndpoint) return router.push(logLink({ [kind]: id }));
    // Filters left from before could hide the very thing that was asked for.
    setFilters(null);
    setFilters({ [kind]: id });
  }

  return (
    <>
      <LogSearch address={address} onId={jumpTo} />
      <Filter address={address} name="status" shown={status && statusText(`status.${status}`)}>
        {(apply) => (
          <div className="-m-2">
            {STATUSES.map((option) => (
              <FilterOption key={option} onSelect={() => apply(option)}>
                <DeliveryStatusBadge status={option} />
              </FilterOption>
            ))}
          </div>
        )}
      </Filter>
      <TextFilter address={address} name="type" />
      {!ofOneEndpoint && <TenantFilter address={address} name={tenantName} />}
      <TextFilter address={address} name="response_status" />
      <TimeFilter address={address} />
      {(["endpoint_id", "event_id", "replay_id"] as const).map(
        (name) => filters[name] && <TextFilter key={name} address={address} name={name} />,
      )}
    </>
  );
}
