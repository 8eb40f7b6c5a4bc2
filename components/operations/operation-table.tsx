import type { ReactNode } from "react";
import { useFilterWords } from "@/components/deliveries/use-filter-words";
import { LogRow, LogTable, RowLink, type LogRowProps } from "@/components/log/log-table";
import type { useSelection } from "@/components/log/use-address";
import { cn } from "@/components/ui/cn";
import { Cell } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { useActorName } from "@/lib/client/use-actor-name";
import { useMessages } from "@/lib/client/use-messages";
import type { BulkOperation } from "@/lib/contracts/history/bulk-operations";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { useOperationLink } from "./links";
import { OperationStatus, useOperationName } from "./operation-status";

const COLUMNS = {
  status: "w-31 md:w-33",
  action: "@xl:w-36",
  filter: "@max-3xl:hidden",
  reason: "@max-xl:hidden",
  actor: "w-36 @max-5xl:hidden",
  progress: "w-32 text-right @max-xl:hidden",
  started: "w-38 text-right @max-2xl:hidden",
};

function OperationRow({ operation, ...row }: LogRowProps & { operation: BulkOperation }): ReactNode {
  const { status, processed, affected, total, reason, created_at } = operation;
  const t = useMessages(operationMessages);
  const name = useOperationName()(operation);
  const actor = useActorName()(operation.actor);
  const words = useFilterWords()({ ...operation.filter, missing: null });
  const filter = words.map(({ label, value }) => `${label}: ${value}`).join(" · ");
  // A range's total leaves out the retries that it brought forward.
  const progress =
    total === 0 && !operation.notice
      ? t("progress.onlyRetries")
      : t("progress.count", { count: status === "running" ? processed : affected, total });
  return (
    <LogRow {...row}>
      <Cell className="@max-xl:py-2">
        <OperationStatus operation={operation} />
        <div className="mt-1 text-xs text-muted @xl:hidden">
          <Time value={created_at} />
        </div>
      </Cell>
      <Cell>
        <div className="flex items-center justify-between gap-2 *:[a]:font-sans *:[a]:text-sm">
          <RowLink {...row}>{name}</RowLink>
          <span className="text-xs text-muted @xl:hidden">{progress}</span>
        </div>
        <div className="mt-1 truncate text-xs text-muted @xl:hidden">{reason}</div>
      </Cell>
      <Cell className={cn(COLUMNS.filter, "text-muted")} title={filter}>
        {filter}
      </Cell>
      <Cell className={COLUMNS.reason} title={reason}>
        {reason}
      </Cell>
      <Cell className={cn(COLUMNS.actor, "text-muted")}>{actor}</Cell>
      <Cell className={COLUMNS.progress}>{progress}</Cell>
      <Cell className={cn(COLUMNS.started, "text-muted")}>
        <Time value={created_at} />
      </Cell>
    </LogRow>
  );
}

export function OperationTable(props: {
  rows: BulkOperation[];
  selection: ReturnType<typeof useSelection>;
}): ReactNode {
  const t = useMessages(operationMessages);
  const linkTo = useOperationLink();
  const columns = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((name) => ({
    label: t(`column.${name}`),
    className: COLUMNS[name],
  }));
  return (
    <LogTable label={t("title")} columns={columns} hrefOf={linkTo} {...props}>
      {(operation, row) => <OperationRow key={row.id} {...row} operation={operation} />}
    </LogTable>
  );
}
