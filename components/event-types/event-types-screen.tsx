"use client";

import { Plus, SearchX, Tags } from "lucide-react";
import { useQueryState } from "nuqs";
import { useState, type ReactNode } from "react";
import { LogRow, LogTable, RowLink } from "@/components/log/log-table";
import { useSelection } from "@/components/log/use-address";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page";
import { PagedList } from "@/components/ui/paged-list";
import { FilterBar, SearchBox } from "@/components/ui/search";
import { EmptyState } from "@/components/ui/states";
import { Cell } from "@/components/ui/table";
import { useEventTypes } from "@/lib/client/api/event-types";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { LIMITS } from "@/lib/contracts/common/limits";
import { eventTypeMessages } from "@/lib/i18n/messages/ui/event-types";
import { EventTypeDialog } from "./event-type-dialog";
import { EventTypePanel } from "./event-type-panel";
import { useAlertDescription } from "./use-alert-types";

export function EventTypesScreen(): ReactNode {
  const t = useMessages(eventTypeMessages);
  const alertDescription = useAlertDescription();
  const mayEdit = useCan("manage_installation");
  const [search, setSearch] = useQueryState("q", { defaultValue: "" });
  const selection = useSelection("type");
  const { selectedId: name, select } = selection;
  const [adding, setAdding] = useState(false);
  const list = useEventTypes(search.trim());
  const nothing = search.trim() ? "noMatch" : "empty";
  const columns = [
    { label: t("name"), className: "@xl:w-64" },
    { label: t("description"), className: "@max-xl:hidden" },
    { label: t("includes"), className: "w-44 @max-3xl:hidden" },
  ];

  return (
    <div className={cn(name && "xl:pr-sheet")}>
      <PageHeader title={t("title")}>
        {mayEdit && (
          <Button icon={Plus} variant="primary" onClick={() => setAdding(true)}>
            {t("add")}
          </Button>
        )}
      </PageHeader>
      <FilterBar className={cn(!list.data?.length && "border-b")}>
        <SearchBox
          label={t("search")}
          maxLength={LIMITS.nameLength}
          value={search}
          onChange={(typed) => void setSearch(typed)}
        />
      </FilterBar>
      <PagedList
        list={list}
        empty={
          <EmptyState
            icon={nothing === "empty" ? Tags : SearchX}
            title={t(`${nothing}.title`)}
            description={t(`${nothing}.description`)}
          />
        }
      >
        {(entries) => (
          <LogTable
            label={t("title")}
            columns={columns}
            rows={entries.map((entry) => ({ ...entry, id: entry.name }))}
            selection={selection}
            hrefOf={(type) => `?${new URLSearchParams({ type })}`}
          >
            {(entry, row) => {
              const description = entry.declared
                ? entry.description
                : (alertDescription(entry.name) ?? <span className="text-muted">{t("undeclared")}</span>);
              return (
                <LogRow key={row.id} {...row}>
                  <Cell className="@max-xl:py-2">
                    <RowLink {...row}>{entry.name}</RowLink>
                    <div className="truncate text-xs text-muted @xl:hidden">{description}</div>
                  </Cell>
                  <Cell className="@max-xl:hidden">{description}</Cell>
                  <Cell className="text-muted @max-3xl:hidden">
                    {[entry.schema && t("schema"), entry.example && t("example")].filter(Boolean).join(" · ")}
                  </Cell>
                </LogRow>
              );
            }}
          </LogTable>
        )}
      </PagedList>
      {name && <EventTypePanel name={name} onClose={() => select(null)} />}
      {adding && <EventTypeDialog onSaved={select} onClose={() => setAdding(false)} />}
    </div>
  );
}
