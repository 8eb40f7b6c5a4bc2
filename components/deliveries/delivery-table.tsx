import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { HeaderCell, Table } from "@/components/ui/table";
import { useCaller } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/deliveries";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { COLUMNS, DeliveryRow } from "./delivery-row";
import { logQuery, type LogAddress } from "./use-log-address";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };

interface DeliveryTableProps {
  rows: Delivery[];
  address: LogAddress;
  /** Hears whether the pointer or the keyboard is on a row. */
  onInUse: (inUse: boolean) => void;
}

export function DeliveryTable({ rows, address, onInUse }: DeliveryTableProps): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const showTenant = useCaller().tenant_id === null;
  const { filters, selectedId, select } = address;
  const body = useRef<HTMLTableSectionElement>(null);
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState(false);
  const tabStop = rows.find((row) => row.id === selectedId) ?? rows[0];

  useEffect(() => {
    onInUse(pointed || focused);
    return (): void => onInUse(false);
  }, [onInUse, pointed, focused]);

  function walk(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const links = [...(body.current?.querySelectorAll("a") ?? [])];
    const next = links.findIndex((link) => link === event.target) + step;
    links[next]?.focus();
    if (selectedId && rows[next]) select(rows[next].id);
  }

  return (
    <Table aria-label={t("title")}>
      <thead>
        <tr>
          {Object.entries(COLUMNS).map(
            ([name, className]) =>
              (showTenant || name !== "tenant") && (
                <HeaderCell key={name} className={className}>
                  {t(`column.${name as keyof typeof COLUMNS}`)}
                </HeaderCell>
              ),
          )}
        </tr>
      </thead>
      <tbody
        ref={body}
        onKeyDown={walk}
        onPointerEnter={() => setPointed(true)}
        onPointerLeave={() => setPointed(false)}
        onFocus={(event) => setFocused(event.target.matches(":focus-visible"))}
        onBlur={() => setFocused(false)}
      >
        {rows.map((row) => (
          <DeliveryRow
            key={row.id}
            delivery={row}
            href={logQuery({ ...filters, delivery: row.id })}
            selected={row.id === selectedId}
            tabStop={row === tabStop}
            showTenant={showTenant}
            onSelect={select}
          />
        ))}
      </tbody>
    </Table>
  );
}
