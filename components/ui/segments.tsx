import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";

export interface OneOfProps<Value> {
  label: string;
  value: Value;
  options: readonly Value[];
  render: (option: Value) => ReactNode;
  onChange: (value: Value) => void;
}

/** One choice among a few short ones, all in view. */
export function Segments<Value extends string>(props: OneOfProps<Value>): ReactNode {
  const { label, value, options, render, onChange } = props;
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
      className="flex w-fit rounded-md bg-hover p-0.5"
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option}
          value={option}
          className="h-6 rounded-sm px-2 text-xs font-medium whitespace-nowrap text-muted hover:text-ink aria-checked:bg-surface aria-checked:text-ink aria-checked:shadow-xs"
        >
          {render(option)}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
