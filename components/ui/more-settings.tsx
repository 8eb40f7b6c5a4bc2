import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** Fields that stay folded away until they are wanted, or one of them is refused. */
export function MoreSettings({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details className="group/more border-t pt-3">
      <summary className="flex cursor-pointer list-none items-center gap-1.5 rounded-sm py-0.5 font-medium">
        <ChevronRight className="text-muted transition-transform group-open/more:rotate-90" />
        {label}
      </summary>
      <div className="mt-3 grid grid-cols-1 gap-4">{children}</div>
    </details>
  );
}
