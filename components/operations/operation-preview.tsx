import type { ReactNode } from "react";
import { useTenantName } from "@/components/tenants/use-tenant-name";
import { cn } from "@/components/ui/cn";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkOperationPreview } from "@/lib/contracts/history/bulk-operations";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { LeftOutList } from "./left-out-list";

const MOST_LINES = 4;

interface Share {
  id: string;
  name: ReactNode;
  count: number;
}

/** The largest few, and the others as one line. */
function Breakdown({ title, shares }: { title: string; shares: Share[] }): ReactNode {
  const t = useMessages(operationMessages);
  const { locale } = usePreferences();
  const rest = shares.length > MOST_LINES ? shares.slice(MOST_LINES - 1) : [];
  const others = {
    id: "",
    name: <span className="text-muted">{t("preview.others", { count: rest.length })}</span>,
    count: rest.reduce((sum, { count }) => sum + count, 0),
  };
  const lines = rest.length > 0 ? [...shares.slice(0, MOST_LINES - 1), others] : shares;
  return (
    <table className="h-fit w-full table-fixed">
      <caption className="pb-0.5 text-left text-xs text-muted">{title}</caption>
      <tbody>
        {lines.map(({ id, name, count }) => (
          <tr key={id}>
            <th scope="row" title={id} className="truncate text-left font-normal">
              {name}
            </th>
            <td className="w-18 text-right tabular-nums">{count.toLocaleString(locale)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A dry run: how many deliveries would be acted on, whose they are, and why the others would not. */
export function OperationPreview({ preview }: { preview: BulkOperationPreview }): ReactNode {
  const { action, matched, total, events, pending, by_tenant, by_type } = preview;
  const t = useMessages(operationMessages);
  const tenantName = useTenantName();
  const showTenants = useSeesAllTenants();
  const tenants = by_tenant.map(({ tenant_id: id, tenant_name, count }) => ({
    id,
    name: tenantName(id, tenant_name),
    count,
  }));
  const types = by_type.map(({ type, count }) => ({ id: type, name: <code className="text-xs">{type}</code>, count }));
  const nothing = t(matched === 0 ? "preview.noMatch" : "preview.allLeftOut");
  return (
    <>
      <p className="font-medium">
        {total > 0 ? t(`${action}.will`, { count: total, events: events ?? 0, pending }) : nothing}
      </p>
      <LeftOutList leftOut={preview.left_out} />
      {total > 0 && (
        <div className={cn("grid grid-cols-1 gap-x-8 gap-y-2 border-t pt-2", showTenants && "sm:grid-cols-2")}>
          {showTenants && <Breakdown title={t("preview.byTenant")} shares={tenants} />}
          <Breakdown title={t("preview.byType")} shares={types} />
        </div>
      )}
    </>
  );
}
