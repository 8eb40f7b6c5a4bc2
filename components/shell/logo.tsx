import type { ReactNode } from "react";

/** A quipu: the knotted cords that a chasqui carried. */
export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 24 24" className="size-6 fill-on-accent">
        <rect width="24" height="24" rx="6" className="fill-accent" />
        <path
          d="M5 6.5h14M7.5 6.5v8M12 6.5v12M16.5 6.5v10"
          strokeWidth="1.4"
          strokeLinecap="round"
          className="stroke-on-accent"
        />
        <circle cx="7.5" cy="11.5" r="1.7" />
        <circle cx="12" cy="15.5" r="1.7" />
        <circle cx="16.5" cy="12.5" r="1.7" />
      </svg>
      Chasqui
    </span>
  );
}
