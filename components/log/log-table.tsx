import { useCallback, useEffect, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { Cell, Row, Table, type Column } from "@/components/ui/table";
import { useLatest } from "@/lib/client/use-latest";
import { useMessages } from "@/lib/client/use-messages";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { TICK_COLUMN, TickBox } from "./tick-box";
import type { Address } from "./use-address";
import { MOST_TICKS, type Ticks } from "./use-ticks";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };

export interface LogRowProps {
  id: string;
  selected: boolean;
  /** Tab stops at one row; the arrow keys reach the rest. */
  tabStop: boolean;
  href: string;
  onSelect: (id: string) => void;
  ticked: boolean;
  /** Given only where rows can be ticked. `asRange` takes in the rows between this one and the one ticked last. */
  onTick?: (id: string, ticked: boolean, asRange: boolean) => void;
}

export function LogRow(props: LogRowProps & { children: ReactNode }): ReactNode {
  const { id, selected, tabStop, onSelect, ticked, onTick, children } = props;
  const t = useMessages(operationMessages);

  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    event.currentTarget.querySelector("a")?.focus({ preventScroll: true });
    onSelect(id);
  }
  return (
    <Row selected={selected} onClick={open} className={cn(ticked && !selected && "bg-sunken")}>
      {onTick && (
        <Cell className={TICK_COLUMN}>
          <TickBox
            aria-label={t("tick.row", { id })}
            tabIndex={tabStop ? 0 : -1}
            checked={ticked}
            onChange={({ nativeEvent }) =>
              onTick(id, !ticked, "shiftKey" in nativeEvent && nativeEvent.shiftKey === true)
            }
          />
        </Cell>
      )}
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
      className="block scroll-my-20 truncate font-mono text-xs leading-5 font-medium outline-none"
    >
      {children}
    </a>
  );
}

/** The rows' `onTick`. It never changes, so that a tick draws only the rows that it changes. */
function useTickRow(rows: { id: string }[], ticks: Ticks | undefined): LogRowProps["onTick"] {
  const latest = useLatest({ rows, ticks });
  const lastId = useRef<string>(null);
  const tickRow = useCallback(
    (id: string, ticked: boolean, asRange: boolean): void => {
      const ids = latest.current.rows.map((row) => row.id);
      const ends = [ids.indexOf(id), asRange && lastId.current ? ids.indexOf(lastId.current) : -1];
      const range = ends.includes(-1) ? [id] : ids.slice(Math.min(...ends), Math.max(...ends) + 1);
      latest.current.ticks?.set(range, ticked);
      lastId.current = id;
    },
    [latest],
  );
  return ticks && tickRow;
}

function TickAll({ rows, ticks }: { rows: { id: string }[]; ticks: Ticks }): ReactNode {
  const t = useMessages(operationMessages);
  const ids = rows.map(({ id }) => id);
  const count = ids.filter((id) => ticks.ids.has(id)).length;
  const all = count === ids.length;
  return (
    <TickBox
      aria-label={t("tick.all")}
      checked={all}
      partly={count > 0 && !all}
      onChange={() => ticks.set(ids, !all && ticks.ids.size < MOST_TICKS)}
    />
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
  /** Adds a column of checkboxes. */
  ticks?: Ticks;
  children: (item: Item, row: LogRowProps) => ReactNode;
}

/** Rows that open in a side panel, by pointer or by the arrow keys. */
export function LogTable<Item extends { id: string }>(props: LogTableProps<Item>): ReactNode {
  const { label, columns, rows, selection, hrefOf, onInUse, ticks, children } = props;
  const { selectedId, select } = selection;
  const body = useRef<HTMLTableSectionElement>(null);
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState(false);
  const tabStop = rows.find((row) => row.id === selectedId) ?? rows[0];
  const onTick = useTickRow(rows, ticks);
  const tickColumn = ticks
    ? [{ label: "", control: <TickAll rows={rows} ticks={ticks} />, className: TICK_COLUMN }]
    : [];

  useEffect(() => {
    onInUse?.(pointed || focused);
    return (): void => onInUse?.(false);
  }, [onInUse, pointed, focused]);

  function walk(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // From a checkbox the keys lead to the next checkbox, and from a link to the next link.
    const kind = event.target instanceof HTMLInputElement ? "input" : "a";
    const stops = [...(body.current?.querySelectorAll(kind) ?? [])];
    const next = stops.findIndex((stop) => stop === event.target) + step;
    stops[next]?.focus();
    if (selectedId && rows[next]) select(rows[next].id);
  }

  return (
    <Table
      label={label}
      columns={[...tickColumn, ...columns]}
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
          ticked: ticks?.ids.has(id) ?? false,
          onTick,
        });
      })}
    </Table>
  );
}
