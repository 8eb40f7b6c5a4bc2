import { useId, type ComponentProps, type ReactNode } from "react";

interface ChoiceProps extends ComponentProps<"input"> {
  type: "checkbox" | "radio";
  label: ReactNode;
  hint?: ReactNode;
}

/** A checkbox or a radio button, with what choosing it means. */
export function Choice({ label, hint, ...input }: ChoiceProps): ReactNode {
  return (
    <label className="flex cursor-pointer gap-2.5 has-disabled:cursor-default has-disabled:text-muted">
      <input {...input} className="mt-0.5 size-4 shrink-0 accent-accent" />
      <span className="min-w-0 wrap-anywhere">
        <span className="font-medium">{label}</span>
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

export function ChoiceGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="grid min-w-0 gap-2.5">
      <legend className="mb-2 font-medium">{label}</legend>
      {children}
    </fieldset>
  );
}

interface RadiosProps<Option> {
  label: string;
  options: readonly Option[];
  value: Option | undefined;
  onChange: (option: Option) => void;
  children: (option: Option) => [label: ReactNode, hint?: ReactNode];
}

/** One of a few options. */
export function Radios<Option>({ label, options, value, onChange, children }: RadiosProps<Option>): ReactNode {
  const name = useId();
  const radios = options.map((option, place) => {
    const [label, hint] = children(option);
    const input = { name, checked: option === value, onChange: (): void => onChange(option) };
    return <Choice key={place} type="radio" label={label} hint={hint} {...input} />;
  });
  return <ChoiceGroup label={label}>{radios}</ChoiceGroup>;
}
