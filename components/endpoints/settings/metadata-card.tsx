import type { ReactNode } from "react";
import { MetadataCard as SharedCard } from "@/components/ui/metadata-card";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";
import { useEndpointEdit } from "./endpoint-edit";

export function MetadataCard({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useMessages(endpointFormMessages);
  const edit = useEndpointEdit(endpoint);
  return <SharedCard edit={edit} description={t("metadata.description")} canChange={useCan("route_endpoints")} />;
}
