import { useEffect, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import { Row, Table, type Column } from "@/components/ui/table";
import type { Address } from "./use-address";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };

export interface LogRowProps {
  id: string;
  selected: boolean;
  /** Tab stops at one row; the arrow keys reach the rest. */
  tabStop: boolean;
  href: string;
  onSelect: (id: string) => void;
}

export function LogRow({ id, selected, onSelect, children }: LogRowProps & { children: ReactNode }): ReactNode {
  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    event.currentTarget.querySelector("a")?.focus({ preventScroll: true });
    onSelect(id);
  }
  return (
    <Row selected={selected} onClick={open}>
      {children}
    </Row>
  );
}

/** A row's one link. */
export function RowLink({ href, selected, tabStop, children }: LogRowProps & { children: string }): ReactNode {
  return (
    <a
      href={href}
      tabIndex={tabStop ? 0 : -1}
      aria-current={selected || undefined}
      className="block scroll-my-12 truncate font-mono text-xs leading-5 font-medium outline-none"
    >
      {children}
    </a>
  );
}

interface LogTableProps<Item> {
  label: string;
  columns: Column[];
  rows: Item[];
  selection: Pick<Address, "selectedId" | "select">;
  hrefOf: (id: string) => string;
  /** Hears whether the pointer or the keyboard is on a row. */
  onInUse?: (inUse: boolean) => void;
  children: (item: Item, row: LogRowProps) => ReactNode;
}

/** Rows that open in a side panel, by pointer or by the arrow keys. */
export function LogTable<Item extends { id: string }>(props: LogTableProps<Item>): ReactNode {
  const { label, columns, rows, selection, hrefOf, onInUse, children } = props;
  const { selectedId, select } = selection;
  const body = useRef<HTMLTableSectionElement>(null);
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState(false);
  const tabStop = rows.find((row) => row.id === selectedId) ?? rows[0];

  useEffect(() => {
    onInUse?.(pointed || focused);
    return (): void => onInUse?.(false);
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
    <Table
      label={label}
      columns={columns}
      ref={body}
      onKeyDown={walk}
      onPointerEnter={() => setPointed(true)}
      onPointerLeave={() => setPointed(false)}
      onFocus={(event) => setFocused(event.target.matches(":focus-visible"))}
      onBlur={() => setFocused(false)}
    >
      {rows.map((item) => {
        const { id } = item;
        return children(item, {
          id,
          href: hrefOf(id),
          selected: id === selectedId,
          tabStop: item === tabStop,
          onSelect: select,
        });
      })}
    </Table>
  );
}
