import { ChevronDown, X } from "lucide-react";
import { Popover } from "radix-ui";
import { useState, type ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { cn } from "./cn";
import { FLOATING } from "./menu";

/** Sets a filter, or with null clears it. */
export type Apply<Value = string> = (value: Value | null) => void;

interface FilterChipProps<Value> {
  label: string;
  /** The filter in force, if there is one. */
  value: string | null | undefined;
  onChange: Apply<Value>;
  /** The editor, which opens under the chip and closes when it applies a value. */
  children: (apply: Apply<Value>) => ReactNode;
}

export function FilterChip<Value>({ label, value, onChange, children }: FilterChipProps<Value>): ReactNode {
  const t = useMessages(commonMessages);
  const [open, setOpen] = useState(false);

  function apply(chosen: Value | null): void {
    onChange(chosen);
    setOpen(false);
  }

  return (
    <div
      className={cn(
        "flex min-h-7 max-w-full items-center rounded-md border text-xs font-medium",
        value ? "border-accent/30 bg-accent-soft" : "text-muted hover:bg-hover hover:text-ink",
      )}
    >
      <Popover.Root open={open} onOpenChange={setOpen}>
        <Popover.Trigger className="flex min-w-0 items-center self-stretch gap-1.5 rounded-md px-2 whitespace-nowrap">
          {label}{" "}
          {value ? <span className="max-w-72 truncate text-accent">{value}</span> : <ChevronDown className="size-3" />}
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            aria-label={label}
            align="start"
            sideOffset={6}
            collisionPadding={8}
            className={cn(FLOATING, "max-h-(--radix-popover-content-available-height) w-72 overflow-y-auto p-3")}
          >
            {children(apply)}
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      {value && (
        <button
          type="button"
          aria-label={t("removeFilter", { name: label })}
          onClick={() => onChange(null)}
          className="-ml-1 grid size-6 shrink-0 place-items-center rounded-md text-muted hover:text-ink"
        >
          <X className="size-3" />
        </button>
      )}
    </div>
  );
}

/** One of a list of choices in a chip's editor. */
export function FilterOption({ onSelect, children }: { onSelect: () => void; children: ReactNode }): ReactNode {
  return (
    <button
      type="button"
      onClick={onSelect}
      className="flex h-8 w-full items-center justify-between gap-3 rounded-md px-2 text-left hover:bg-hover"
    >
      {children}
    </button>
  );
}
