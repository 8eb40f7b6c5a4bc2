import type { UseQueryResult } from "@tanstack/react-query";
import { ChevronDown, ChevronUp, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Sheet } from "@/components/ui/sheet";
import { EmptyState, LoadingOrError } from "@/components/ui/states";

export interface OpenRow<Row> {
  id: string;
  /** The log's rows, newest first. They need not include this one. */
  rows: Row[];
  /** Null closes the panel. */
  onSelect: (id: string | null) => void;
}

interface LogPanelProps<Item> extends OpenRow<{ id: string }> {
  title: ReactNode;
  query: UseQueryResult<Item>;
  t: (key: "newer" | "older" | "notFound.title" | "notFound.description", values?: { id: string }) => string;
  children: (item: Item) => ReactNode;
}

/** One row of a log in a side panel, with steps to the rows beside it. */
export function LogPanel<Item>({ id, rows, onSelect, title, query, t, children }: LogPanelProps<Item>): ReactNode {
  const { data, error, refetch } = query;
  const place = rows.findIndex((row) => row.id === id);
  const steps = (["newer", "older"] as const).map((direction) => {
    const [icon, row] = direction === "newer" ? [ChevronUp, rows[place - 1]] : [ChevronDown, rows[place + 1]];
    const go = (): void => row && onSelect(row.id);
    return (
      <IconButton
        key={direction}
        repeats
        icon={icon}
        label={t(direction)}
        disabled={place === -1 || !row}
        onClick={go}
      />
    );
  });

  function content(): ReactNode {
    if (error?.status === 404) {
      return <EmptyState icon={SearchX} title={t("notFound.title")} description={t("notFound.description", { id })} />;
    }
    if (!data) return <LoadingOrError error={error} onRetry={refetch} className="px-5" />;
    return <div key={id}>{children(data)}</div>;
  }

  return (
    <Sheet title={title} actions={steps} onClose={() => onSelect(null)}>
      {content()}
    </Sheet>
  );
}
