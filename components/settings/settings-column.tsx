import type { ReactNode } from "react";

export function SettingsColumn({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid max-w-5xl grid-cols-1 gap-4 p-4 md:p-6">{children}</div>;
}
