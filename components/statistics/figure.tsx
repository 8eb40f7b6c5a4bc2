import type { ReactNode } from "react";

/** A headline number, inside a `dl`. */
export function Figure(props: { name: string; swatch?: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="flex items-center gap-1.5 text-xs text-muted">
        {props.swatch && <span className={`size-2 rounded-xs ${props.swatch}`} />}
        {props.name}
      </dt>
      <dd className="truncate text-lg font-semibold tabular-nums">{props.children ?? "–"}</dd>
    </div>
  );
}
