import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Columns keep their widths whatever the rows hold. Hide the lesser ones with container queries: `@max-3xl:hidden`. */
export function Table({ className, ...props }: ComponentProps<"table">): ReactNode {
  return (
    <div className="@container">
      <table className={cn("w-full table-fixed border-separate border-spacing-0 tabular-nums", className)} {...props} />
    </div>
  );
}

const CELL = "truncate border-b px-2 text-left first:pl-4 last:pr-4 md:first:pl-6 md:last:pr-6";

export function HeaderCell({ className, ...props }: ComponentProps<"th">): ReactNode {
  return (
    <th
      scope="col"
      className={cn(CELL, "sticky top-0 z-10 h-8 border-t bg-sunken text-xs font-medium text-muted", className)}
      {...props}
    />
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
  return <td className={cn(CELL, "h-9", className)} {...props} />;
}
