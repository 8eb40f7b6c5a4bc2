import { useState, type ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { FilterOption } from "@/components/ui/filter-chip";
import { Form } from "@/components/ui/form";
import { FormError } from "@/components/ui/form-error";
import { useTenantSearch } from "@/lib/client/api/tenants";
import { useMessages } from "@/lib/client/use-messages";
import { tenantMessages } from "@/lib/i18n/messages/ui/tenants";
import { TenantName } from "./tenant-name";

/** Finds a tenant by a piece of its name or id. Enter takes the first match. */
export function TenantPicker({ onPick }: { onPick: (tenantId: string) => void }): ReactNode {
  const t = useMessages(tenantMessages);
  const [text, setText] = useState("");
  const search = useTenantSearch(text.trim());
  const tenants = search.data?.data;

  function pickFirst(): void {
    if (tenants?.[0] && !search.isPlaceholderData) onPick(tenants[0].id);
  }

  return (
    <Form error={search.error} onSubmit={pickFirst} className="grid-cols-1 gap-2">
      <Field
        label={t("picker.label")}
        autoComplete="off"
        value={text}
        onChange={(event) => setText(event.target.value)}
        name="q"
      />
      <FormError />
      <div className="-mx-2 -mb-2">
        {tenants?.map(({ id, name }) => (
          <FilterOption key={id} onSelect={() => onPick(id)}>
            <TenantName id={id} name={name} />
          </FilterOption>
        ))}
        {tenants?.length === 0 && <p className="p-2 text-muted">{t("picker.none")}</p>}
      </div>
    </Form>
  );
}
