"use client";

import { SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page";
import { EmptyState, ErrorNote, ErrorState, LoadingState } from "@/components/ui/states";
import { useDeliveryLog, type DeliveryLog } from "@/lib/client/api/delivery-log";
import { useIsScrolled } from "@/lib/client/browser-state";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { DeliveryPanel } from "./delivery-panel";
import { DeliveryTable } from "./delivery-table";
import { FirstDelivery } from "./first-delivery";
import { LiveIndicator } from "./live-indicator";
import { LogFilterBar } from "./log-filter-bar";
import { useLogAddress, type LogAddress } from "./use-log-address";

function NoRows({ log, address }: { log: DeliveryLog; address: LogAddress }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const clear = <Button onClick={() => address.setFilters(null)}>{t("filter.clear")}</Button>;
  // A filter on an id that does not exist is a 404, and to the reader it is just no match.
  const settled = log.rows !== undefined || log.error?.status === 404;
  if (settled && !address.isFiltered) return <FirstDelivery />;
  if (settled) {
    return (
      <EmptyState icon={SearchX} title={t("noMatch.title")} description={t("noMatch.description")}>
        {clear}
      </EmptyState>
    );
  }
  if (!log.error) return <LoadingState lines={10} className="px-4 md:px-6" />;
  return (
    <ErrorState error={log.error} onRetry={log.retry}>
      {log.error.status === 422 && clear}
    </ErrorState>
  );
}

function LogFooter({ log: { rows = [], older } }: { log: DeliveryLog }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  return (
    <div className="flex min-h-14 flex-wrap items-center justify-between gap-3 px-4 py-3 md:px-6">
      <span className="text-xs text-muted">{t("shown", { count: rows.length })}</span>
      <ErrorNote error={older.error} />
      {older.exist && (
        <Button size="sm" busy={older.loading} onClick={older.load}>
          {t("older")}
        </Button>
      )}
    </div>
  );
}

export function DeliveriesScreen(): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const address = useLogAddress();
  const { filters, selectedId, select } = address;
  const [inUse, setInUse] = useState(false);
  const scrolled = useIsScrolled();
  const log = useDeliveryLog(filters, inUse || scrolled || selectedId !== null);
  const rows = log.rows ?? [];
  const place = rows.findIndex((row) => row.id === selectedId);

  return (
    <div className={cn(selectedId && "xl:pr-sheet")}>
      <PageHeader title={t("title")}>
        <LiveIndicator log={log} />
      </PageHeader>
      {/* Beside the panel the bar keeps its width and scrolls: wrapping would move the row that was just clicked. */}
      <div className={cn("-mt-1 overflow-x-auto pt-1 [scrollbar-width:none]", selectedId && "xl:mask-r-from-95%")}>
        <div className={cn(selectedId && "xl:-mr-sheet")}>
          <LogFilterBar address={address} />
        </div>
      </div>
      {rows.length > 0 ? (
        <>
          <DeliveryTable rows={rows} address={address} onInUse={setInUse} />
          <LogFooter log={log} />
        </>
      ) : (
        <div className="border-t">
          <NoRows log={log} address={address} />
        </div>
      )}
      {selectedId && (
        <DeliveryPanel
          id={selectedId}
          known={rows[place]}
          neighbours={place === -1 ? {} : { newer: rows[place - 1]?.id, older: rows[place + 1]?.id }}
          onSelect={select}
        />
      )}
    </div>
  );
}
