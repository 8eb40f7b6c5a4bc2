import { Check } from "lucide-react";
import type { ComponentProps, ReactNode, SubmitEvent } from "react";
import type { ApiError } from "@/lib/client/requests/api-client";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { cn } from "./cn";
import { RefusalScope } from "./form-error";

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Gets each named field's text. */
  onSubmit: (values: Record<string, string>) => void;
  /** Its fields show the complaints about them, and its `FormError` the rest. */
  error?: ApiError | null;
}

/** Keeps what was typed, and leaves checking to the API, whose messages are in the page's language. */
export function Form({ onSubmit, error = null, className, ...props }: FormProps): ReactNode {
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const halfTyped = [...event.currentTarget.querySelectorAll("input")].find(
      (input) => input.type === "datetime-local" && input.validity.badInput,
    );
    if (halfTyped) {
      // Fires `invalid`, on which a `TimeField` explains itself.
      halfTyped.checkValidity();
      return halfTyped.focus();
    }
    const entries = [...new FormData(event.currentTarget)];
    onSubmit(Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string")));
  }
  // POST keeps a password out of the address if the form is sent before the page's scripts have loaded.
  return (
    <RefusalScope error={error}>
      <form method="post" noValidate onSubmit={submit} className={cn("grid grid-cols-1 gap-4", className)} {...props} />
    </RefusalScope>
  );
}

/** For a long form, whose first complaint may be scrolled or folded away. */
export function goToComplaint(form: HTMLFormElement | null): void {
  const field = form?.querySelector<HTMLElement>("[aria-invalid=true]");
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
}

/** Beside the button of a form that stays on the page. */
export function SavedNote({ shown }: { shown: boolean }): ReactNode {
  const t = useMessages(commonMessages);
  return (
    <p role="status" className="flex items-center gap-1 text-success">
      {shown && <Check />}
      {shown && t("saved")}
    </p>
  );
}
