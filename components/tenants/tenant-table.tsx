import type { ReactNode } from "react";
import { HealthBadge } from "@/components/statistics/health-badge";
import { dayTotals, Sparkline } from "@/components/statistics/sparkline";
import { formatSuccessRate } from "@/components/statistics/success-rate";
import { Cell, Row, Table } from "@/components/ui/table";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useMessages } from "@/lib/client/use-messages";
import type { Tenant } from "@/lib/contracts/access/tenants";
import { statisticsMessages } from "@/lib/i18n/messages/ui/statistics";
import { tenantMessages } from "@/lib/i18n/messages/ui/tenants";
import { TenantName } from "./tenant-name";

const COUNTS = [
  { name: "delivered", className: "w-24 text-right @max-2xl:hidden" },
  { name: "failed", className: "w-24 text-right @max-2xl:hidden" },
  { name: "endpoints", className: "w-28 text-right @max-4xl:hidden" },
  { name: "pending", className: "w-28 text-right @max-xl:hidden" },
] as const;

const RATE = "w-22 text-right @max-xl:pr-4";

interface TenantTableProps {
  tenants: Tenant[];
  selectedId: string | null;
  onSelect: (id: string) => void;
}

export function TenantTable({ tenants, selectedId, onSelect }: TenantTableProps): ReactNode {
  const t = useMessages(tenantMessages);
  const statisticsText = useMessages(statisticsMessages);
  const { locale } = usePreferences();
  const columns = [
    { label: t("column.name") },
    { label: t("column.health"), className: "w-29" },
    { label: t("column.activity"), className: "w-30 @max-md:hidden" },
    { label: statisticsText("success"), className: RATE },
    ...COUNTS.map(({ name, className }) => ({ label: t(`column.${name}`), className })),
  ];
  return (
    <Table label={t("title")} columns={columns}>
      {tenants.map(({ id, name, endpoints, activity }) => {
        const counts = { ...(activity && dayTotals(activity)), pending: activity?.pending, endpoints };
        return (
          <Row key={id} selected={id === selectedId} onClick={() => onSelect(id)}>
            <Cell>
              {/* Its click reaches the row. */}
              <button
                type="button"
                className="flex w-full items-baseline gap-2 tap:items-center font-medium outline-none"
              >
                <TenantName id={id} name={name} />
              </button>
            </Cell>
            <Cell>{activity && <HealthBadge health={activity.health} />}</Cell>
            <Cell className="@max-md:hidden">{activity && <Sparkline activity={activity} />}</Cell>
            <Cell className={RATE}>{activity && formatSuccessRate(locale, dayTotals(activity))}</Cell>
            {COUNTS.map(({ name, className }) => (
              <Cell key={name} className={counts[name] ? className : `${className} text-muted`}>
                {counts[name]?.toLocaleString(locale)}
              </Cell>
            ))}
          </Row>
        );
      })}
    </Table>
  );
}
