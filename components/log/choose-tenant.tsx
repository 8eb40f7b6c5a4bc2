import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { TenantPicker } from "@/components/tenants/tenant-picker";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";
import { useTenantSearch } from "@/lib/client/api/tenants";
import { useMessages } from "@/lib/client/use-messages";
import { LIMITS } from "@/lib/contracts/common/limits";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import type { Address } from "./use-address";

/** A payload search needs a tenant. The text may also have been a tenant's own name or id. */
export function ChooseTenant({ text, address }: { text: string; address: Address }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const matches = useTenantSearch(text.slice(0, LIMITS.nameLength)).data?.data;
  const namesake = matches?.find(({ id }) => id === text) ?? matches?.[0];
  return (
    <EmptyState icon={Search} title={t("search.whose")} description={t("search.whoseHint", { text })}>
      <div className="w-full max-w-sm rounded-lg border p-3 text-left">
        <TenantPicker onPick={(id) => address.setFilters({ tenant_id: id })} />
      </div>
      {namesake && (
        <Button className="mt-4 max-w-full" onClick={() => address.setFilters({ tenant_id: namesake.id, q: null })}>
          <span className="truncate">{t("search.isTenant", { name: namesake.name })}</span>
        </Button>
      )}
    </EmptyState>
  );
}
