"use client";

import { Building2, SearchX } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useSelection } from "@/components/log/use-address";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page";
import { PagedList } from "@/components/ui/paged-list";
import { FilterBar, SearchBox } from "@/components/ui/search";
import { EmptyState } from "@/components/ui/states";
import { SUMMARY } from "@/lib/client/requests/live";
import { usePagedList } from "@/lib/client/requests/use-paged-list";
import { useMessages } from "@/lib/client/use-messages";
import { tenantMessages } from "@/lib/i18n/messages/ui/tenants";
import { TenantPanel } from "./tenant-panel";
import { TenantTable } from "./tenant-table";

export function TenantsScreen(): ReactNode {
  const t = useMessages(tenantMessages);
  const [text, setText] = useQueryState("q", parseAsString.withDefault(""));
  const { selectedId, select } = useSelection("tenant");
  const params = { q: text.trim() || null, include_activity: true };
  const tenants = usePagedList("tenants", "GET /v1/tenants", params, SUMMARY);
  const empty = text.trim() ? (
    <EmptyState icon={SearchX} title={t("noMatch.title")} description={t("noMatch.description")}>
      <Button onClick={() => void setText(null)}>{t("noMatch.clear")}</Button>
    </EmptyState>
  ) : (
    <EmptyState icon={Building2} title={t("empty.title")} description={t("empty.description")} />
  );

  return (
    <div className={cn(selectedId && "xl:pr-sheet")}>
      <PageHeader title={t("title")} />
      <FilterBar>
        <SearchBox label={t("search")} value={text} onChange={(typed) => void setText(typed)} />
      </FilterBar>
      <PagedList list={tenants} empty={<div className="border-t">{empty}</div>}>
        {(rows) => <TenantTable tenants={rows} selectedId={selectedId} onSelect={select} />}
      </PagedList>
      {selectedId && <TenantPanel id={selectedId} onClose={() => select(null)} />}
    </div>
  );
}
