import type { ReactNode } from "react";
import { MetadataCard, metadataText } from "@/components/ui/metadata-card";
import { useCan } from "@/lib/client/caller";
import { readVersioned, useEdit } from "@/lib/client/requests/use-edit";
import { useMessages } from "@/lib/client/use-messages";
import type { Tenant } from "@/lib/contracts/access/tenants";
import { tenantMessages } from "@/lib/i18n/messages/ui/tenants";

export function TenantMetadata({ tenant }: { tenant: Tenant }): ReactNode {
  const t = useMessages(tenantMessages);
  const { id } = tenant;
  const edit = useEdit(tenant, {
    nouns: ["tenants"],
    draftOf: ({ metadata }) => ({ metadata: metadataText(metadata) }),
    fieldsOf: ({ metadata }) => ({ metadata: metadata.trim() || null }),
    read: (api) => readVersioned(api, "GET /v1/tenants/{id}", { id }),
    write: (api, { metadata }, ifMatch) =>
      api.send("PUT /v1/tenants/{id}", { id }, {}, { texts: { metadata }, ifMatch }),
  });
  return <MetadataCard edit={edit} description={t("metadata")} canChange={useCan("manage_tenants")} />;
}
