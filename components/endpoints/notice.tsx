import type { ReactNode } from "react";
import { Callout, type StatusLook } from "@/components/ui/status";

/** A callout with what can be done about it at its far end. */
export function Notice({
  action,
  children,
  ...look
}: StatusLook & { action: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Callout {...look} className="*:last:flex-1">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">{children}</div>
        {action}
      </div>
    </Callout>
  );
}
