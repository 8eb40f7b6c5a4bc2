import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { TenantFilter, TextFilter } from "@/components/log/filters";
import { LogSearch, type IdKind } from "@/components/log/log-search";
import { TimeFilter } from "@/components/log/time-filter";
import type { Address } from "@/components/log/use-address";
import { FilterChip, FilterOption } from "@/components/ui/filter-chip";
import { StatusBadge } from "@/components/ui/status";
import type { Filters } from "@/lib/client/requests/use-live-log";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";
import { DeliveryStatusBadge, STATUS_LOOKS, STATUSES } from "./delivery-status";
import { useLogLink } from "./use-log-address";

/** Losses are a part of the failures, so they are one more choice of the same chip. */
function StatusFilter({ address: { filters, setFilters } }: { address: Address }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const statusText = useMessages(deliveryStatusMessages);
  const status = STATUSES.find((known) => known === filters.status);
  const chosen = [
    status ? statusText(`status.${status}`) : filters.status,
    filters.lost && t(filters.lost === "false" ? "filter.notLost" : "filter.lost"),
  ];
  return (
    <FilterChip
      label={t("filter.status")}
      value={chosen.filter(Boolean).join(", ")}
      onChange={(choice: Filters | null) => setFilters({ status: null, lost: null, ...choice })}
    >
      {(apply) => (
        <div className="-m-2">
          {STATUSES.map((option) => (
            <FilterOption key={option} onSelect={() => apply({ status: option })}>
              <DeliveryStatusBadge status={option} />
            </FilterOption>
          ))}
          <FilterOption onSelect={() => apply({ lost: "true" })}>
            <StatusBadge {...STATUS_LOOKS.failed}>{t("filter.lost")}</StatusBadge>
          </FilterOption>
        </div>
      )}
    </FilterChip>
  );
}

interface LogFilterBarProps {
  address: Address;
  tenantName?: string;
  ofOneEndpoint: boolean;
}

export function LogFilterBar({ address, tenantName, ofOneEndpoint }: LogFilterBarProps): ReactNode {
  const router = useRouter();
  const logLink = useLogLink();
  const { filters, setFilters } = address;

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
      <StatusFilter address={address} />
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
