import { CircleAlert } from "lucide-react";
import { useId, type ChangeEvent, type ComponentProps, type ReactNode } from "react";
import type { Drafting } from "@/lib/client/requests/use-edit";
import { cn } from "./cn";
import { useComplaint } from "./form-error";

const CONTROL = cn(
  // Below 16 px, a phone zooms in on the field.
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 shadow-xs pointer-coarse:text-base",
  "-outline-offset-1 placeholder:text-muted aria-invalid:border-danger aria-invalid:outline-danger",
);

/** For a control that holds a URL, a name or a secret, which the browser must not correct or remember. */
export const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false } as const;

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={cn(CONTROL, "h-9 read-only:bg-sunken read-only:text-muted", className)} {...props} />;
}

interface Labelling {
  label: string;
  hint?: string;
  /** The API's name for the field. The form's complaint about it takes the hint's place. */
  name?: string;
  /** A complaint of the page's own, which comes first. */
  error?: string;
}

interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string | undefined;
}

/** A label above any control, and its hint or error below. */
export function Labelled(props: Labelling & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { label, hint, children } = props;
  const id = useId();
  const error = useComplaint(id, props.name, props.error);
  const noteId = `${id}-note`;
  return (
    <div className="grid grid-cols-1 content-start gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, "aria-invalid": Boolean(error), "aria-describedby": error || hint ? noteId : undefined })}
      {error && (
        <p id={noteId} role="alert" className="flex gap-1.5 text-xs text-danger">
          <CircleAlert className="mt-0.5" />
          {error}
        </p>
      )}
      {!error && hint && (
        <p id={noteId} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, error, ...input }: Labelling & ComponentProps<"input">): ReactNode {
  return (
    <Labelled {...{ label, hint, error }} name={input.name}>
      {(control) => <Input {...control} {...input} />}
    </Labelled>
  );
}

export function SelectField(props: Labelling & ComponentProps<"select">): ReactNode {
  const { label, hint, error, className, ...select } = props;
  return (
    <Labelled {...{ label, hint, error }} name={select.name}>
      {(control) => (
        <select className={cn(CONTROL, "h-9 px-1.5 disabled:bg-sunken", className)} {...control} {...select} />
      )}
    </Labelled>
  );
}

export function TextareaField(props: Labelling & ComponentProps<"textarea">): ReactNode {
  const { label, hint, error, className, ...textarea } = props;
  return (
    <Labelled {...{ label, hint, error }} name={textarea.name}>
      {(control) => <textarea rows={3} className={cn(CONTROL, "py-2", className)} {...control} {...textarea} />}
    </Labelled>
  );
}

type TextControl = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Ties a field to the part of a draft that has its name. */
export function bound<Name extends string>(
  { draft, set }: Drafting<Record<NoInfer<Name>, string>>,
  name: Name,
): { name: Name; value: string; onChange: (event: ChangeEvent<TextControl>) => void } {
  return { name, value: draft[name], onChange: (event) => set({ [name]: event.target.value } as Record<Name, string>) };
}
