import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import { Slot } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Tooltip } from "./tooltip";

const VARIANTS = {
  primary: "bg-accent text-on-accent shadow-xs hover:bg-accent/90",
  secondary: "border border-line-strong bg-raised shadow-xs hover:bg-hover",
  danger: "bg-danger text-on-accent shadow-xs hover:bg-danger/90",
  ghost: "text-muted hover:bg-hover hover:text-ink",
};

const SIZES = { sm: "h-7 px-2 text-xs", md: "h-8 px-3", lg: "h-9 px-4" };

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
  /** Shows a spinner in the icon's place and ignores clicks, but keeps the focus. */
  busy?: boolean;
  /** Takes both clicks of a double click. Otherwise the second could repeat a deed, or hit what took the first one's place. */
  repeats?: boolean;
  /** Styles the one child, such as a link, instead of a button. */
  asChild?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon: Icon, busy, repeats, asChild, className, children, onClick, ...rest } = props;
  const Element = asChild ? Slot.Root : "button";
  return (
    <Element
      type={asChild ? undefined : "button"}
      aria-disabled={busy || undefined}
      onClick={(event) => (busy || (event.detail > 1 && !repeats) ? event.preventDefault() : onClick?.(event))}
      className={cn(
        "tap-target inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap",
        "disabled:pointer-events-none disabled:opacity-45",
        VARIANTS[variant ?? "secondary"],
        SIZES[size ?? "md"],
        className,
      )}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      <Slot.Slottable>{children}</Slot.Slottable>
    </Element>
  );
}

export function IconButton(props: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  const { label, className, ...rest } = props;
  return (
    <Tooltip content={label}>
      <Button variant="ghost" aria-label={label} className={cn("size-7 px-0", className)} {...rest} />
    </Tooltip>
  );
}

/** A link to another screen that looks like a button. */
export function LinkButton(props: ButtonProps & { href: string; prefetch?: false }): ReactNode {
  const { href, prefetch, children, ...look } = props;
  return (
    <Button asChild {...look}>
      <Link href={href} prefetch={prefetch}>
        {children}
      </Link>
    </Button>
  );
}
