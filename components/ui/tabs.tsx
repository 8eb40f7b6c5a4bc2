import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";

interface Tab {
  id: string;
  label: string;
  content: ReactNode;
}

/** The first tab starts open. `actions` stand at the end of the tab list. */
export function Tabs({ label, tabs, actions }: { label: string; tabs: Tab[]; actions?: ReactNode }): ReactNode {
  return (
    <Primitive.Root defaultValue={tabs[0]?.id} className="min-w-0">
      <div className="mb-2 flex items-center gap-1">
        <Primitive.List aria-label={label} className="mr-auto flex rounded-md bg-hover p-0.5">
          {tabs.map((tab) => (
            <Primitive.Trigger
              key={tab.id}
              value={tab.id}
              className="h-6 rounded-sm px-2 text-xs font-medium text-muted hover:text-ink aria-selected:bg-surface aria-selected:text-ink aria-selected:shadow-xs"
            >
              {tab.label}
            </Primitive.Trigger>
          ))}
        </Primitive.List>
        {actions}
      </div>
      {tabs.map((tab) => (
        <Primitive.Content key={tab.id} value={tab.id} className="rounded-md">
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
