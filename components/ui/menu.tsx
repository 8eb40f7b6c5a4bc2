import { Check } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import type { OneOfProps } from "./segments";

export const FLOATING = "z-40 animate-appear rounded-lg border bg-raised shadow-lg outline-none";

const ITEM = "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover";

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      {/* No portal: the menu stays in its trigger's landmark, or inside its sheet. */}
      <DropdownMenu.Content align={align} sideOffset={4} collisionPadding={8} className={`${FLOATING} min-w-50 p-1`}>
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export function MenuItem(props: ComponentProps<typeof DropdownMenu.Item>): ReactNode {
  return <DropdownMenu.Item className={ITEM} {...props} />;
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}

/** One choice among a few. */
export function MenuChoice<Value extends string>(props: OneOfProps<Value>): ReactNode {
  const { label, value, options, render, onChange } = props;
  return (
    <DropdownMenu.RadioGroup aria-label={label} value={value ?? ""}>
      <DropdownMenu.Label className="px-2 py-1 text-xs text-muted">{label}</DropdownMenu.Label>
      {options.map((option) => (
        <DropdownMenu.RadioItem key={option} value={option} onSelect={() => onChange(option)} className={ITEM}>
          {render(option)}
          <DropdownMenu.ItemIndicator className="ml-auto text-accent">
            <Check />
          </DropdownMenu.ItemIndicator>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
