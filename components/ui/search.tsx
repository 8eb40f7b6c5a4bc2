import { Search } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Input, VERBATIM } from "./field";

/** The row above a list that holds its search box and filters. */
export function FilterBar({ className, ...props }: ComponentProps<"div">): ReactNode {
  return (
    <div role="search" className={cn("flex flex-wrap items-center gap-1.5 px-4 pb-3 md:px-6", className)} {...props} />
  );
}

/** With its icon, which is placed against the nearest `relative` element. */
export function SearchInput({ className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <>
      <Search className="pointer-events-none absolute inset-y-0 left-2 my-auto text-muted" />
      <Input {...VERBATIM} className={cn("pl-7 sm:h-7", className)} {...props} />
    </>
  );
}

interface SearchBoxProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange: (text: string) => void;
}

/** Narrows a list as one types. */
export function SearchBox({ label, onChange, ...input }: SearchBoxProps): ReactNode {
  return (
    <div className="relative w-full sm:w-72">
      <SearchInput
        type="search"
        aria-label={label}
        placeholder={label}
        {...input}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}
