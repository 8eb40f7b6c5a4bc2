"use client";

import { Unplug } from "lucide-react";
import dynamic from "next/dynamic";
import { useParams } from "next/navigation";
import { parseAsBoolean, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useState, type ReactNode } from "react";
import { DeliveryLog } from "@/components/deliveries/delivery-log";
import { useLogAddress } from "@/components/deliveries/use-log-address";
import { LinkButton } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page";
import { EmptyState, LoadingOrError, LoadingState } from "@/components/ui/states";
import { useBasePath } from "@/lib/client/requests/api-provider";
import { useEndpoint, type LiveEndpoint } from "@/lib/client/api/endpoints";
import { useMessages } from "@/lib/client/use-messages";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";
import { ActivationTimeline } from "./activation/activation-timeline";
import { EndpointHeader } from "./endpoint-header";
import { EndpointNotices } from "./endpoint-notices";
import { EndpointOverview } from "./endpoint-overview";
import { EndpointTabs } from "./endpoint-tabs";
import { TABS, type EndpointTab } from "./links";
import { RecoverDialog } from "./recovery/recover-dialog";
import { SecretCard } from "./secret/secret-card";
import { EndpointSettings } from "./settings/endpoint-settings";

// It reads the policy's contract, which brings zod along.
const VerificationCard = dynamic(async () => (await import("./secret/verification-card")).VerificationCard, {
  loading: () => <LoadingState />,
});

const ADDRESS = { tab: parseAsStringLiteral(TABS).withDefault("overview"), created: parseAsBoolean };

interface EndpointPageProps {
  endpoint: LiveEndpoint;
  onDeleting: (deleting: boolean) => void;
}

function EndpointPage({ endpoint, onDeleting }: EndpointPageProps): ReactNode {
  const [{ tab, created }] = useQueryStates(ADDRESS);
  const { selectedId } = useLogAddress();
  const [recovering, setRecovering] = useState(false);
  const recover = (): void => setRecovering(true);
  const panels: Record<Exclude<EndpointTab, "deliveries">, ReactNode> = {
    overview: <EndpointOverview endpoint={endpoint} isNew={created === true} />,
    activation: <ActivationTimeline endpoint={endpoint} />,
    secret: (
      <>
        <SecretCard endpoint={endpoint} />
        <VerificationCard endpoint={endpoint} />
      </>
    ),
    settings: <EndpointSettings endpoint={endpoint} onDeleting={onDeleting} />,
  };
  return (
    <>
      <div className={cn(tab === "deliveries" && selectedId && "xl:pr-sheet")}>
        <EndpointHeader endpoint={endpoint} onRecover={recover} />
        <EndpointNotices endpoint={endpoint} onRecover={recover} />
        <EndpointTabs id={endpoint.id} current={tab} />
      </div>
      {tab === "deliveries" ? (
        <DeliveryLog fixed={{ endpoint_id: endpoint.id }} />
      ) : (
        <div className={cn("grid grid-cols-1 gap-4 p-4 md:p-6", tab !== "overview" && "max-w-4xl")}>{panels[tab]}</div>
      )}
      {recovering && <RecoverDialog endpoint={endpoint} onClose={() => setRecovering(false)} />}
    </>
  );
}

export function EndpointScreen(): ReactNode {
  const t = useMessages(endpointMessages);
  const basePath = useBasePath();
  const { id } = useParams<{ id: string }>();
  const [deleting, setDeleting] = useState(false);
  const { data: endpoint, error, refetch } = useEndpoint(id, { live: !deleting });
  const isGone = error?.status === 404;
  if (endpoint && !isGone) return <EndpointPage key={id} endpoint={endpoint} onDeleting={setDeleting} />;
  return (
    <>
      <PageHeader title="Endpoint" />
      {isGone && (
        <EmptyState icon={Unplug} title={t("gone.title")} description={t("gone.description")}>
          <LinkButton href={`${basePath}/endpoints`}>{t("gone.back")}</LinkButton>
        </EmptyState>
      )}
      {!isGone && <LoadingOrError error={error} onRetry={refetch} className="px-6" />}
    </>
  );
}
