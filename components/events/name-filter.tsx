import type { ReactNode } from "react";
import type { Address } from "@/components/log/use-address";
import { Button } from "@/components/ui/button";
import { Field, VERBATIM } from "@/components/ui/field";
import { FilterChip } from "@/components/ui/filter-chip";
import { Form } from "@/components/ui/form";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { eventMessages } from "@/lib/i18n/messages/ui/events";

/** Finds events by a name that their publisher gave them. */
export function NameFilter({ address, name }: { address: Address; name: "uid" | "idempotency_key" }): ReactNode {
  const t = useMessages(eventMessages);
  const logText = useMessages(deliveryLogMessages);
  const value = address.filters[name];
  return (
    <FilterChip label={t(name)} value={value} onChange={(next: string | null) => address.setFilters({ [name]: next })}>
      {(apply) => (
        <Form onSubmit={(values) => apply(values[name]?.trim() || null)} className="gap-3">
          <Field label={t(name)} name={name} defaultValue={value ?? ""} {...VERBATIM} />
          <Button type="submit" variant="primary">
            {logText("filter.apply")}
          </Button>
        </Form>
      )}
    </FilterChip>
  );
}
