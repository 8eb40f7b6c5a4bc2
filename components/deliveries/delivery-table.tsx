import type { ReactNode } from "react";
import { LogTable } from "@/components/log/log-table";
import type { Address } from "@/components/log/use-address";
import type { Ticks } from "@/components/log/use-ticks";
import { useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { COLUMNS, DeliveryRow } from "./delivery-row";
import { logQuery } from "./use-log-address";

interface DeliveryTableProps {
  rows: Delivery[];
  address: Address;
  ofOneEndpoint: boolean;
  onInUse: (inUse: boolean) => void;
  ticks?: Ticks;
}

export function DeliveryTable({ rows, address, ofOneEndpoint, onInUse, ticks }: DeliveryTableProps): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const showTenant = useSeesAllTenants() && !ofOneEndpoint;
  const columns = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[])
    .filter((name) => (showTenant || name !== "tenant") && !(ofOneEndpoint && name === "endpoint"))
    .map((name) => ({ label: t(`column.${name}`), className: ofOneEndpoint && name === "type" ? "" : COLUMNS[name] }));
  return (
    <LogTable
      label={t("title")}
      columns={columns}
      rows={rows}
      selection={address}
      hrefOf={(id) => logQuery({ ...address.filters, delivery: id })}
      onInUse={onInUse}
      ticks={ticks}
    >
      {(delivery, row) => (
        <DeliveryRow key={row.id} {...row} delivery={delivery} showTenant={showTenant} showEndpoint={!ofOneEndpoint} />
      )}
    </LogTable>
  );
}
