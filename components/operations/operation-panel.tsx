import type { ReactNode } from "react";
import { useEndpointLink } from "@/components/endpoints/links";
import { CopyableFact } from "@/components/log/copyable-fact";
import { LogPanel, type OpenRow } from "@/components/log/log-panel";
import { useTenantName } from "@/components/tenants/use-tenant-name";
import { Fact, Facts, Section } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { useOperation } from "@/lib/client/api/bulk-operations";
import { useCan, useSeesAllTenants } from "@/lib/client/caller";
import { useActorName } from "@/lib/client/use-actor-name";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkOperation } from "@/lib/contracts/history/bulk-operations";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { FilterSummary } from "./filter-summary";
import { Progress } from "./operation-progress";
import { OperationStatus, useOperationName } from "./operation-status";
import { UndoWithdrawal } from "./undo-withdrawal";

function OperationFacts({ operation }: { operation: BulkOperation }): ReactNode {
  const { id, tenant_id, endpoint_id, outside_window, reason, actor } = operation;
  const { missing, ...filter } = operation.filter;
  const t = useMessages(operationMessages);
  const actorName = useActorName();
  const tenantName = useTenantName();
  const endpointLink = useEndpointLink();
  const showTenant = useSeesAllTenants();
  const times = { started: operation.created_at, finished: operation.finished_at, undone: operation.undone_at };
  return (
    <Facts>
      <Fact name={t("column.status")}>
        <OperationStatus operation={operation} />
      </Fact>
      <Fact name={t("column.filter")}>
        <div className="grid gap-1 py-1">
          <FilterSummary filter={filter} />
          {outside_window && <p className="text-xs text-muted">{t("facts.withSkipped")}</p>}
          {missing && <p className="text-xs text-muted">{t("facts.withMissing")}</p>}
        </div>
      </Fact>
      {showTenant && tenant_id && <Fact name={t("facts.tenant")}>{tenantName(tenant_id)}</Fact>}
      {endpoint_id && <CopyableFact name={t("facts.endpoint")} value={endpoint_id} href={endpointLink(endpoint_id)} />}
      <Fact name={t("reason")}>{reason}</Fact>
      <Fact name={t("column.actor")}>{actorName(actor)}</Fact>
      {(["started", "finished", "undone"] as const).map(
        (name) =>
          times[name] && (
            <Fact key={name} name={t(`facts.${name}`)}>
              <Time value={times[name]} style="long" />
            </Fact>
          ),
      )}
      <CopyableFact name={t("facts.id")} value={id} />
    </Facts>
  );
}

export function OperationPanel(open: OpenRow<BulkOperation>): ReactNode {
  const t = useMessages(operationMessages);
  const nameOf = useOperationName();
  const isAdmin = useCan("manage_installation");
  const query = useOperation(open.id);
  return (
    <LogPanel {...open} title={query.data ? nameOf(query.data) : t("one")} query={query} t={t}>
      {(operation) => (
        <>
          <div className="grid grid-cols-1 gap-3 p-4 sm:px-5">
            <Progress operation={operation} />
            {isAdmin && operation.action === "withdraw" && <UndoWithdrawal operation={operation} />}
          </div>
          <Section title={t("facts.title")}>
            <OperationFacts operation={operation} />
          </Section>
        </>
      )}
    </LogPanel>
  );
}
