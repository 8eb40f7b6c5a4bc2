import { Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { LinkButton } from "@/components/ui/button";
import { EmptyState, LoadingState } from "@/components/ui/states";
import { useBasePath } from "@/lib/client/requests/api-provider";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";

/** The API does not tell a deleted endpoint from one that never was, but a deleted one keeps its deliveries. */
export function MissingEndpoint({ id }: { id: string }): ReactNode {
  const t = useMessages(endpointMessages);
  const basePath = useBasePath();
  const logLink = useLogLink();
  const history = useRead("deliveries", "GET /v1/deliveries", { endpoint_id: id, limit: 1 });
  if (history.isPending) return <LoadingState className="px-6" />;
  const kind = history.data?.data.length ? "deleted" : "gone";
  return (
    <EmptyState icon={Unplug} title={t(`${kind}.title`)} description={t(`${kind}.description`)}>
      <div className="flex flex-wrap justify-center gap-2">
        {kind === "deleted" && (
          <LinkButton variant="primary" href={logLink({ endpoint_id: id })}>
            {t("deleted.history")}
          </LinkButton>
        )}
        <LinkButton href={`${basePath}/endpoints`}>{t("gone.back")}</LinkButton>
      </div>
    </EmptyState>
  );
}
