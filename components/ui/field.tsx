import { CircleAlert } from "lucide-react";
import { useId, type ComponentProps, type ReactNode, type SubmitEvent } from "react";
import { cn } from "./cn";

const CONTROL = cn(
  // Below 16 px, a phone zooms in on the field.
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 shadow-xs pointer-coarse:text-base",
  "-outline-offset-1 placeholder:text-muted aria-invalid:border-danger aria-invalid:outline-danger",
);

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={cn(CONTROL, "h-9 read-only:bg-sunken read-only:text-muted", className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return <select className={cn(CONTROL, "h-9 px-1.5 disabled:bg-sunken", className)} {...props} />;
}

interface Labelling {
  label: string;
  hint?: string;
  /** Takes the hint's place. */
  error?: string;
}

interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string | undefined;
}

/** A label above any control, and its hint or error below. */
export function Labelled(props: Labelling & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { label, hint, error, children } = props;
  const id = useId();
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
  return <Labelled {...{ label, hint, error }}>{(control) => <Input {...control} {...input} />}</Labelled>;
}

export function SelectField({ label, hint, error, ...select }: Labelling & ComponentProps<"select">): ReactNode {
  return <Labelled {...{ label, hint, error }}>{(control) => <Select {...control} {...select} />}</Labelled>;
}

export function TextareaField(props: Labelling & ComponentProps<"textarea">): ReactNode {
  const { label, hint, error, className, ...textarea } = props;
  return (
    <Labelled {...{ label, hint, error }}>
      {(control) => <textarea rows={3} className={cn(CONTROL, "py-2", className)} {...control} {...textarea} />}
    </Labelled>
  );
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Gets each named field's text. */
  onSubmit: (values: Record<string, string>) => void;
}

/** Keeps what was typed, and leaves checking to the API, whose messages are in the page's language. */
export function Form({ onSubmit, className, ...props }: FormProps): ReactNode {
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget)];
    onSubmit(Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string")));
  }
  // POST keeps a password out of the address if the form is sent before the page's scripts have loaded.
  return (
    <form method="post" noValidate onSubmit={submit} className={cn("grid grid-cols-1 gap-4", className)} {...props} />
  );
}
