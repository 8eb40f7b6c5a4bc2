import type { ReactNode } from "react";
import { useTenantName } from "./use-tenant-name";

export function TenantName({ id, name }: { id: string; name: string }): ReactNode {
  const shown = useTenantName()(id, name);
  return (
    <>
      <span className="truncate">{shown}</span>
      {id !== shown && <code className="max-w-2/5 shrink-0 truncate text-xs font-normal text-muted">{id}</code>}
    </>
  );
}
