import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Text exactly as it is. Long lines wrap, so nothing hides beyond the edge. */
export function CodeBlock({ className, ...props }: ComponentProps<"pre">): ReactNode {
  return (
    <pre
      translate="no"
      className={cn(
        "rounded-md border bg-sunken px-3 py-2.5 text-left text-xs leading-5 wrap-anywhere whitespace-pre-wrap",
        className,
      )}
      {...props}
    />
  );
}

export function HeaderLines({ headers }: { headers: Record<string, string> | null }): ReactNode {
  return Object.entries(headers ?? {}).map(([name, value]) => (
    <span key={name} className="block pl-4 -indent-4 break-all">
      <span className="text-muted">{name}:</span> {value}
    </span>
  ));
}

/** Sets a message's `backticked` parts as code that never breaks across lines. */
export function withCode(message: string): ReactNode {
  return message.split("`").map((part, place) =>
    place % 2 === 0 ? (
      part
    ) : (
      <code key={place} className="text-xs whitespace-nowrap text-ink">
        {part}
      </code>
    ),
  );
}
