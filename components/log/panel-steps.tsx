import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";

export interface Neighbours {
  newer?: string;
  older?: string;
}

export function neighboursOf(rows: { id: string }[], id: string): Neighbours {
  const place = rows.findIndex((row) => row.id === id);
  return place === -1 ? {} : { newer: rows[place - 1]?.id, older: rows[place + 1]?.id };
}

interface PanelStepsProps {
  neighbours: Neighbours;
  labels: Required<Neighbours>;
  onSelect: (id: string) => void;
}

export function PanelSteps({ neighbours, labels, onSelect }: PanelStepsProps): ReactNode {
  return (["newer", "older"] as const).map((direction) => {
    const id = neighbours[direction];
    return (
      <IconButton
        key={direction}
        icon={direction === "newer" ? ChevronUp : ChevronDown}
        label={labels[direction]}
        disabled={!id}
        onClick={() => id && onSelect(id)}
      />
    );
  });
}
