import type { ReactNode } from "react";
import { useFilterWords } from "@/components/deliveries/use-filter-words";

/** A filter in words, as the log's chips put it. */
export function FilterSummary({ filter }: { filter: Record<string, unknown> }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {useFilterWords()(filter).map(({ name, label, value }) => (
        <span key={name} className="rounded-sm border px-1.5 py-0.5 text-xs wrap-anywhere text-muted">
          {label} <span className="font-medium text-ink">{value}</span>
        </span>
      ))}
    </span>
  );
}
