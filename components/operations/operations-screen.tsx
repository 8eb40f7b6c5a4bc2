"use client";

import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { useSelection } from "@/components/log/use-address";
import { LinkButton } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page";
import { PagedList } from "@/components/ui/paged-list";
import { EmptyState } from "@/components/ui/states";
import { LIVE_INTERVAL_MS } from "@/lib/client/requests/live";
import { usePagedList } from "@/lib/client/requests/use-paged-list";
import { useMessages } from "@/lib/client/use-messages";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { OperationPanel } from "./operation-panel";
import { OperationTable } from "./operation-table";

export function OperationsScreen(): ReactNode {
  const t = useMessages(operationMessages);
  const logLink = useLogLink();
  const selection = useSelection("operation");
  const { selectedId, select } = selection;
  const list = usePagedList("bulk-operations", "GET /v1/bulk-operations", {}, { refetchInterval: LIVE_INTERVAL_MS });
  const empty = (
    <div className="border-t">
      <EmptyState icon={ListChecks} title={t("empty.title")} description={t("empty.description")}>
        <LinkButton href={logLink({})}>{t("empty.action")}</LinkButton>
      </EmptyState>
    </div>
  );
  return (
    <div className={cn(selectedId && "xl:pr-sheet")}>
      <PageHeader title={t("title")} />
      <PagedList list={list} empty={empty}>
        {(rows) => <OperationTable rows={rows} selection={selection} />}
      </PagedList>
      {selectedId && <OperationPanel id={selectedId} rows={list.data ?? []} onSelect={select} />}
    </div>
  );
}
