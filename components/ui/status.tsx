import type { LucideIcon } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { cn } from "./cn";

export const TONES = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-success-soft text-success",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
};

export interface StatusLook {
  tone: keyof typeof TONES;
  icon: LucideIcon;
}

/** Colour never stands alone: a status always has an icon and a word. */
export function StatusBadge({ tone, icon: Icon, children }: StatusLook & { children: ReactNode }): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex h-5 items-center gap-1 rounded-sm pr-1.5 pl-1 align-middle text-xs font-medium whitespace-nowrap",
        TONES[tone],
      )}
    >
      <Icon className="size-3" strokeWidth={2.5} />
      {children}
    </span>
  );
}

interface CalloutProps extends StatusLook {
  role?: "alert" | "status";
  ref?: Ref<HTMLDivElement>;
  className?: string;
  children: ReactNode;
}

export function Callout({ tone, icon: Icon, role, ref, className, children }: CalloutProps): ReactNode {
  return (
    <div role={role} ref={ref} className={cn("flex gap-2 rounded-md px-3 py-2", TONES[tone], className)}>
      <Icon className="mt-0.75" />
      <div className="min-w-0 wrap-anywhere text-ink">{children}</div>
    </div>
  );
}

/** A quiet word beside a name, which is not a status. */
export function Tag({ className, children }: { className?: string; children: string }): ReactNode {
  return <span className={cn("rounded-sm border px-1 text-xs text-muted", className)}>{children}</span>;
}
