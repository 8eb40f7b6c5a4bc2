import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field, Form } from "@/components/ui/field";
import { FilterChip, FilterOption } from "@/components/ui/filter-chip";
import { ErrorNote } from "@/components/ui/states";
import { TenantPicker } from "@/components/tenants/tenant-picker";
import { useFilterCheck, type LogFilters } from "@/lib/client/api/deliveries";
import { useCaller } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";
import { DeliveryStatusBadge, STATUSES } from "./delivery-status";
import { IdSearch } from "./id-search";
import { TimeFilter } from "./time-filter";
import type { LogAddress } from "./use-log-address";

const EXAMPLES = { type: "invoice.paid", response_status: "500", endpoint_id: "ep_…", event_id: "evt_…" };

interface TextFilterProps {
  name: keyof typeof EXAMPLES;
  value: string | null | undefined;
  onApply: (value: string | null) => void;
}

function TextFilter({ name, value, onApply }: TextFilterProps): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const check = useFilterCheck();

  function submit(values: Record<string, string>): void {
    const typed = values[name]?.trim() || null;
    check.mutate({ [name]: typed }, { onSuccess: () => onApply(typed) });
  }

  return (
    <Form onSubmit={submit} className="gap-3">
      <Field
        label={t(`filter.${name}`)}
        name={name}
        defaultValue={value ?? ""}
        placeholder={EXAMPLES[name]}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        error={check.error?.messageFor(name)}
      />
      <ErrorNote error={check.error} fields={[name]} />
      <Button type="submit" variant="primary" busy={check.isPending}>
        {t("filter.apply")}
      </Button>
    </Form>
  );
}

export function LogFilterBar({ address }: { address: LogAddress }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const statusText = useMessages(deliveryStatusMessages);
  const seesAllTenants = useCaller().tenant_id === null;
  const { filters, setFilters } = address;
  const status = STATUSES.find((known) => known === filters.status);

  function chip(
    name: Exclude<keyof LogFilters, "since" | "until">,
    editor: (apply: (value: string | null) => void) => ReactNode,
    shown = filters[name],
  ): ReactNode {
    return (
      <FilterChip label={t(`filter.${name}`)} value={shown} onClear={() => setFilters({ [name]: null })}>
        {(close) =>
          editor((value) => {
            setFilters({ [name]: value });
            close();
          })
        }
      </FilterChip>
    );
  }

  const textChip = (name: keyof typeof EXAMPLES): ReactNode =>
    chip(name, (apply) => <TextFilter name={name} value={filters[name]} onApply={apply} />);

  const statusOptions = (apply: (value: string) => void): ReactNode => (
    <div className="-m-2">
      {STATUSES.map((option) => (
        <FilterOption key={option} onSelect={() => apply(option)}>
          <DeliveryStatusBadge status={option} />
        </FilterOption>
      ))}
    </div>
  );

  return (
    <div role="search" className="flex flex-wrap items-center gap-1.5 px-4 pb-3 md:px-6">
      <IdSearch address={address} />
      {chip("status", statusOptions, status && statusText(`status.${status}`))}
      {textChip("type")}
      {seesAllTenants && chip("tenant_id", (apply) => <TenantPicker onPick={apply} />)}
      {textChip("response_status")}
      <TimeFilter address={address} />
      {filters.endpoint_id && textChip("endpoint_id")}
      {filters.event_id && textChip("event_id")}
      {address.isFiltered && (
        <Button variant="ghost" size="sm" onClick={() => setFilters(null)}>
          {t("filter.clear")}
        </Button>
      )}
    </div>
  );
}
