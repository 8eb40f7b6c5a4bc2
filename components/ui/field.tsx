import { CircleAlert } from "lucide-react";
import { useId, type ComponentProps, type ReactNode, type SubmitEvent } from "react";
import { cn } from "./cn";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <input
      className={cn(
        // Below 16 px, a phone zooms in on the field.
        "h-9 w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 shadow-xs pointer-coarse:text-base",
        "-outline-offset-1 placeholder:text-muted read-only:bg-sunken read-only:text-muted aria-invalid:border-danger",
        "aria-invalid:outline-danger",
        className,
      )}
      {...props}
    />
  );
}

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  hint?: string;
  /** Takes the hint's place. */
  error?: string;
}

export function Field({ label, hint, error, ...input }: FieldProps): ReactNode {
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div className="grid gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <Input id={id} aria-invalid={Boolean(error)} aria-describedby={error || hint ? noteId : undefined} {...input} />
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
  return <form method="post" noValidate onSubmit={submit} className={cn("grid gap-4", className)} {...props} />;
}
