import { CircleCheck } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { EndpointHealth } from "@/components/endpoints/endpoint-health";
import { useEndpointLink } from "@/components/endpoints/links";
import { dayTotals, Sparkline } from "@/components/statistics/sparkline";
import { useTenantName } from "@/components/tenants/use-tenant-name";
import { Card } from "@/components/ui/card";
import { LoadingOrError } from "@/components/ui/states";
import { useSeesAllTenants } from "@/lib/client/caller";
import { SUMMARY } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import type { FailingEndpoints } from "@/lib/contracts/endpoints/listing";
import { overviewMessages } from "@/lib/i18n/messages/ui/overview";

function Trouble({ endpoint, last_failure }: FailingEndpoints["data"][number]): ReactNode {
  const t = useMessages(overviewMessages);
  const linkTo = useEndpointLink();
  const logLink = useLogLink();
  const isOperator = useSeesAllTenants();
  const tenantName = useTenantName();
  const { activity } = endpoint;
  const owner = isOperator ? tenantName(endpoint.tenant_id, endpoint.tenant_name) : endpoint.description;
  return (
    <li className="relative flex flex-wrap gap-x-6 gap-y-2 border-t px-4 py-3 hover:bg-sunken md:px-5">
      <div className="min-w-0 flex-1 basis-72">
        <div className="flex items-start gap-2">
          <EndpointHealth endpoint={endpoint} />
          <Link
            href={linkTo(endpoint.id)}
            className="flex min-w-0 flex-wrap items-baseline gap-x-2 rounded-sm after:absolute after:inset-0"
          >
            {owner && <span className="truncate font-medium">{owner}</span>}{" "}
            <code className="truncate text-xs">{endpoint.url}</code>
          </Link>
        </div>
        {last_failure?.diagnosis && (
          <p className="mt-1.5 wrap-anywhere text-muted">
            {last_failure.diagnosis}{" "}
            <Link
              href={logLink({ endpoint_id: endpoint.id, delivery: last_failure.id })}
              className="relative whitespace-nowrap text-accent underline underline-offset-2"
            >
              {t("attention.lastFailure")}
            </Link>
          </p>
        )}
      </div>
      {activity && (
        <div className="flex items-center gap-x-3 gap-y-1 text-xs text-muted tabular-nums xl:w-48 xl:flex-col xl:items-end">
          <Sparkline activity={activity} />
          {t("attention.counts", { failed: dayTotals(activity).failed, pending: activity.pending })}
        </div>
      )}
    </li>
  );
}

function Troubles(): ReactNode {
  const t = useMessages(overviewMessages);
  const { data, error, refetch } = useRead("statistics", "GET /v1/stats/failing-endpoints", {}, SUMMARY);
  if (!data) return <LoadingOrError error={error} onRetry={refetch} className="px-5" />;
  if (data.data.length === 0) {
    return (
      <p className="flex items-center justify-center gap-2 border-t px-4 py-12 text-muted">
        <CircleCheck className="text-success" />
        {t("attention.none")}
      </p>
    );
  }
  return (
    <ol>
      {data.data.map((trouble) => (
        <Trouble key={trouble.endpoint.id} {...trouble} />
      ))}
    </ol>
  );
}

export function NeedsAttention(): ReactNode {
  const t = useMessages(overviewMessages);
  return (
    <Card flush title={t("attention.title")} description={t("attention.description")}>
      <Troubles />
    </Card>
  );
}
