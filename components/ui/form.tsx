import { Check } from "lucide-react";
import {
  useEffect,
  useRef,
  useState,
  type ComponentProps,
  type ReactNode,
  type RefObject,
  type SubmitEvent,
} from "react";
import type { ApiError } from "@/lib/client/requests/api-client";
import { useLatest } from "@/lib/client/use-latest";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { cn } from "./cn";
import { RefusalScope } from "./form-error";
import { SubmitChecks, type SubmitCheck } from "./submit-check";

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Gets each named field's text. */
  onSubmit: (values: Record<string, string>) => void;
  /** Its fields show the complaints about them, and its `FormError` the rest. */
  error?: ApiError | null;
}

/** Keeps what was typed, and leaves checking to the API, whose messages are in the page's language. */
export function Form({ onSubmit, error = null, className, ...props }: FormProps): ReactNode {
  const [checks] = useState(() => new Set<RefObject<SubmitCheck>>());
  const latestOnSubmit = useLatest(onSubmit);
  const checking = useRef(false);
  const submitted = useRef<HTMLFormElement>(null);

  // On a phone, the field that was refused may be a screen above the button.
  useEffect(() => {
    if (!error) return;
    goToComplaint(submitted.current);
    // A preview that is refused later, as the user types, must leave the focus alone.
    submitted.current = null;
  }, [error]);

  async function passesChecks(): Promise<boolean> {
    for (const check of checks) if (!(await check.current())) return false;
    return true;
  }

  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (checking.current) return;
    const form = event.currentTarget;
    submitted.current = form;
    checking.current = true;
    const passes = await passesChecks().finally(() => (checking.current = false));
    // It may have been cancelled while a field was asking the server.
    if (!passes || !form.isConnected) return;
    const entries = [...new FormData(form)];
    latestOnSubmit.current(
      Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string")),
    );
  }

  // POST keeps a password out of the address if the form is sent before the page's scripts have loaded.
  return (
    <RefusalScope error={error}>
      <SubmitChecks value={checks}>
        <form
          method="post"
          noValidate
          onSubmit={(event) => void submit(event)}
          className={cn("grid grid-cols-1 gap-4", className)}
          {...props}
        />
      </SubmitChecks>
    </RefusalScope>
  );
}

/** For a field that complains, and may be scrolled or folded away. */
export function goToField(field: HTMLElement | null | undefined): void {
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
}

export function goToComplaint(within: HTMLElement | null): void {
  goToField(within?.querySelector<HTMLElement>("[aria-invalid=true]"));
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
