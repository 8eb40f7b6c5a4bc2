import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { EndpointTable } from "@/components/endpoints/endpoint-table";
import { PagedList } from "@/components/ui/paged-list";
import { EmptyState } from "@/components/ui/states";
import { useEndpoints } from "@/lib/client/api/endpoints";
import { useMessages } from "@/lib/client/use-messages";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";

export function TenantEndpoints({ tenantId }: { tenantId: string }): ReactNode {
  const t = useMessages(endpointMessages);
  return (
    <PagedList
      list={useEndpoints({ tenant_id: tenantId })}
      empty={<EmptyState icon={Webhook} title={t("empty.title")} description={t("empty.description")} />}
    >
      {(endpoints) => <EndpointTable endpoints={endpoints} showTenant={false} />}
    </PagedList>
  );
}
