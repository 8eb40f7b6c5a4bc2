"use client";

import { Plus, SearchX, Webhook } from "lucide-react";
import { parseAsBoolean, parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page";
import { PagedList } from "@/components/ui/paged-list";
import { FilterBar, SearchBox } from "@/components/ui/search";
import { EmptyState } from "@/components/ui/states";
import { useEndpoints } from "@/lib/client/api/endpoints";
import { useCan, useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";
import { ENDPOINT_FILTERS, EndpointFilters } from "./endpoint-filters";
import { EndpointTable } from "./endpoint-table";
import { NewEndpointDialog } from "./form/new-endpoint-dialog";

const ADDRESS = { q: parseAsString.withDefault(""), ...ENDPOINT_FILTERS, new: parseAsBoolean.withDefault(false) };

export function EndpointsScreen(): ReactNode {
  const t = useMessages(endpointMessages);
  const [address, setAddress] = useQueryStates(ADDRESS);
  const seesAllTenants = useSeesAllTenants();
  const canManage = useCan("manage_endpoints");
  const filters = {
    q: address.q.trim() || null,
    tenant_id: (seesAllTenants && address.tenant_id) || null,
    active: address.active,
    paused: address.paused,
    health: address.health,
    policy: address.policy || null,
  };
  const list = useEndpoints(filters);
  const listedName = list.data?.find(({ tenant_id }) => tenant_id === filters.tenant_id)?.tenant_name;
  const openForm = (): void => void setAddress({ new: true });

  const empty = Object.values(filters).some((filter) => filter !== null) ? (
    <EmptyState icon={SearchX} title={t("noMatch.title")} description={t("noMatch.description")}>
      <Button onClick={() => void setAddress(null)}>{t("noMatch.clear")}</Button>
    </EmptyState>
  ) : (
    <EmptyState icon={Webhook} title={t("empty.title")} description={t("empty.description")}>
      {canManage && <Button onClick={openForm}>{t("empty.add")}</Button>}
    </EmptyState>
  );

  return (
    <>
      <PageHeader title={t("title")}>
        {canManage && (
          <Button icon={Plus} variant="primary" onClick={openForm}>
            {t("new")}
          </Button>
        )}
      </PageHeader>
      <FilterBar className={cn(!list.data?.length && "border-b")}>
        <SearchBox
          label={t("search")}
          placeholder={t(seesAllTenants ? "searchHint" : "searchHintOwn")}
          value={address.q}
          onChange={(q) => void setAddress({ q })}
        />
        <EndpointFilters filters={filters} tenantName={listedName} onChange={(changes) => void setAddress(changes)} />
      </FilterBar>
      <PagedList list={list} empty={empty}>
        {(endpoints) => <EndpointTable endpoints={endpoints} showTenant={seesAllTenants} />}
      </PagedList>
      {address.new && canManage && (
        <NewEndpointDialog tenantId={filters.tenant_id} onClose={() => void setAddress({ new: null })} />
      )}
    </>
  );
}
