import type { ReactNode } from "react";

/** A key of the keyboard. */
export function Key({ children }: { children: string }): ReactNode {
  return <kbd className="rounded-sm border bg-sunken px-1 font-sans text-xs text-muted">{children}</kbd>;
}
