import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { Input, Labelled, VERBATIM } from "@/components/ui/field";
import { FLOATING } from "@/components/ui/menu";
import { OPERATOR_TENANT } from "@/lib/client/alerts";
import { useTenantSearch } from "@/lib/client/api/tenants";
import { useMessages } from "@/lib/client/use-messages";
import { tenantMessages } from "@/lib/i18n/messages/ui/tenants";
import { TenantName } from "./tenant-name";

interface TenantFieldProps {
  label: string;
  /** A tenant's id. */
  value: string;
  onChange: (tenantId: string) => void;
  /** Shown while the field is empty. */
  hint?: string;
}

/** Suggests tenants by name or id. What matches none is the id of a new one. */
export function TenantField({ label, value, onChange, hint }: TenantFieldProps): ReactNode {
  const t = useMessages(tenantMessages);
  const listId = useId();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const search = useTenantSearch(value.trim());
  const tenants = search.data?.data.filter(({ id }) => id !== OPERATOR_TENANT) ?? [];
  const chosen = tenants.find(({ id }) => id === value);
  const expanded = open && tenants.length > 0 && !(chosen && tenants.length === 1);
  const isNew =
    value !== "" &&
    value !== OPERATOR_TENANT &&
    search.isSuccess &&
    !search.isPlaceholderData &&
    !search.data.next_cursor;

  function change(tenantId: string, suggest: boolean): void {
    onChange(tenantId);
    setOpen(suggest);
    setActive(-1);
  }

  function move(event: KeyboardEvent): void {
    const highlighted = expanded ? tenants[active] : undefined;
    if (event.key === "Enter" && highlighted) change(highlighted.id, false);
    else if (event.key === "Escape" && expanded) setOpen(false);
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, -1));
    else if (event.key === "ArrowDown") {
      setOpen(true);
      setActive(Math.min(active + 1, tenants.length - 1));
    } else return;
    event.preventDefault();
  }

  return (
    <Labelled
      label={label}
      name="tenant_id"
      hint={chosen?.name ?? (isNew ? t("field.new") : (hint ?? t("field.hint")))}
    >
      {(control) => (
        <div className="relative">
          <Input
            {...control}
            role="combobox"
            aria-autocomplete="list"
            aria-expanded={expanded}
            aria-controls={expanded ? listId : undefined}
            aria-activedescendant={expanded && tenants[active] ? `${listId}-${active}` : undefined}
            {...VERBATIM}
            value={value}
            onChange={(event) => change(event.target.value, true)}
            onClick={() => setOpen(true)}
            onBlur={() => setOpen(false)}
            onKeyDown={move}
          />
          {expanded && (
            <ul
              id={listId}
              role="listbox"
              aria-label={t("field.matches")}
              onMouseDown={(event) => event.preventDefault()}
              className={cn(FLOATING, "absolute inset-x-0 top-10 p-1")}
            >
              {tenants.map(({ id, name }, place) => (
                <li
                  key={id}
                  id={`${listId}-${place}`}
                  role="option"
                  aria-selected={place === active}
                  onClick={() => change(id, false)}
                  className="flex h-8 cursor-pointer items-center justify-between gap-3 rounded-md px-2 hover:bg-hover aria-selected:bg-accent-soft"
                >
                  <TenantName id={id} name={name} />
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </Labelled>
  );
}
