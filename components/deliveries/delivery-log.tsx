import { Download, Send } from "lucide-react";
import { useState, type ReactNode } from "react";
import { LiveIndicator } from "@/components/log/live-indicator";
import { LogBody } from "@/components/log/log-body";
import { useTicks } from "@/components/log/use-ticks";
import { ActBar } from "@/components/operations/act-bar";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page";
import { EmptyState, ErrorNote } from "@/components/ui/states";
import { useDeliveryLog } from "@/lib/client/api/deliveries";
import { useIsScrolled } from "@/lib/client/browser/browser-state";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useCan } from "@/lib/client/caller";
import { asTyped } from "@/lib/client/requests/operations";
import { useCustomAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { DeliveryPanel } from "./delivery-panel";
import { DeliveryTable } from "./delivery-table";
import { FirstDelivery } from "./first-delivery";
import { LogFilterBar } from "./log-filter-bar";
import { useLogAddress } from "./use-log-address";

/** The log with its filters and side panel: a whole screen, or with a fixed endpoint a part of that endpoint's page. */
export function DeliveryLog({ fixed }: { fixed: { endpoint_id?: string } }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const operationText = useMessages(operationMessages);
  const address = useLogAddress();
  const { selectedId, select } = address;
  const ofOneEndpoint = fixed.endpoint_id !== undefined;
  const filters = ofOneEndpoint ? { ...address.filters, ...fixed } : address.filters;
  const [inUse, setInUse] = useState(false);
  const scrolled = useIsScrolled();
  const mayAct = useCan("replay");
  const ticks = useTicks(filters);
  const log = useDeliveryLog(filters, inUse || scrolled || ticks.ids.size > 0 || selectedId !== null);
  const rows = log.rows ?? [];
  const { locale } = usePreferences();
  const csv = useCustomAction([], (api) =>
    api.download("deliveries.csv", "GET /v1/deliveries", asTyped({ ...filters, format: "csv", spreadsheet: locale })),
  );

  const actions = (
    <>
      {mayAct && !address.isFiltered && !selectedId && rows.length > 0 && (
        <p className="mr-3 text-xs text-muted max-lg:hidden">{operationText("bar.hint")}</p>
      )}
      <LiveIndicator log={log} unseenLabel={(count, more) => t(more ? "live.unseenMore" : "live.unseen", { count })} />
      <Button
        icon={Download}
        size="sm"
        aria-label={t("export")}
        disabled={rows.length === 0}
        busy={csv.isPending}
        onClick={() => csv.mutate()}
        className="ml-1"
      >
        <span className="max-sm:hidden">{t("export")}</span>
      </Button>
    </>
  );

  return (
    <div className={cn(selectedId && "xl:pr-sheet")}>
      {ofOneEndpoint ? (
        <div className="flex h-12 items-center gap-2 px-4 md:px-6">
          <h2 className="mr-auto font-semibold">{t("title")}</h2>
          {actions}
        </div>
      ) : (
        <PageHeader title={t("title")}>{actions}</PageHeader>
      )}
      <div className="px-4 pb-3 empty:hidden md:px-6">
        <ErrorNote error={csv.error} />
      </div>
      <LogBody
        log={log}
        address={address}
        filters={<LogFilterBar address={address} tenantName={rows[0]?.tenant_name} ofOneEndpoint={ofOneEndpoint} />}
        empty={
          ofOneEndpoint ? (
            <EmptyState icon={Send} title={t("empty.title")} description={t("empty.description")} />
          ) : (
            <FirstDelivery />
          )
        }
        words={{ shown: t("shown", { count: rows.length }), older: t("older"), noMatch: t("noMatch.title") }}
      >
        <DeliveryTable
          rows={rows}
          address={address}
          ofOneEndpoint={ofOneEndpoint}
          onInUse={setInUse}
          ticks={mayAct ? ticks : undefined}
        />
      </LogBody>
      {mayAct && <ActBar log={log} filter={address.isFiltered ? filters : null} ticks={ticks} />}
      {selectedId && <DeliveryPanel id={selectedId} rows={rows} onSelect={select} />}
    </div>
  );
}
