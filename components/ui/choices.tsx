import type { ComponentProps, ReactNode } from "react";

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
