import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

const CELL = "truncate border-b px-2 text-left first:pl-4 last:pr-4 md:first:pl-6 md:last:pr-6";
const HEADER = "sticky top-0 z-10 h-8 border-t bg-sunken text-xs font-medium text-muted";

export interface Column {
  label: string;
  /** Stands in the label's place. */
  control?: ReactNode;
  className?: string;
}

/** Columns keep their widths whatever the rows hold. Hide the lesser ones with container queries: `@max-3xl:hidden`. */
export function Table({
  label,
  columns,
  ...body
}: { label: string; columns: Column[] } & ComponentProps<"tbody">): ReactNode {
  return (
    <div className="@container">
      <table aria-label={label} className="w-full table-fixed border-separate border-spacing-0 tabular-nums">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.label} scope="col" className={cn(CELL, HEADER, column.className)}>
                {column.control ?? column.label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody {...body} />
      </table>
    </div>
  );
}

export function Row({ selected, className, ...props }: ComponentProps<"tr"> & { selected?: boolean }): ReactNode {
  return (
    <tr
      className={cn(
        "-outline-offset-2 outline-accent has-focus-visible:outline-2",
        selected ? "bg-accent-soft" : "hover:bg-sunken",
        props.onClick && "cursor-pointer",
        className,
      )}
      {...props}
    />
  );
}

export function Cell({ className, ...props }: ComponentProps<"td">): ReactNode {
  return <td className={cn(CELL, "h-9 tap:h-11", className)} {...props} />;
}
