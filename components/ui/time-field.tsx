import { useRef, useState, type ComponentProps, type ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { Field } from "./field";
import { goToField } from "./form";
import { useSubmitCheck } from "./submit-check";

/** Without it, a browser takes a year of six digits. */
const LATEST = "9999-12-30T00:00";

/** A local date and time. A half-typed one reads as empty, so the field says so and its `Form` is held back. */
export function TimeField({ error, onChange, onBlur, ...field }: ComponentProps<typeof Field>): ReactNode {
  const t = useMessages(commonMessages);
  const [partial, setPartial] = useState(false);
  const input = useRef<HTMLInputElement>(null);

  useSubmitCheck(() => {
    if (!input.current?.validity.badInput) return true;
    setPartial(true);
    goToField(input.current);
    return false;
  });

  return (
    <Field
      {...field}
      type="datetime-local"
      max={LATEST}
      error={partial ? t("time.partial") : error}
      ref={input}
      onChange={(event) => {
        setPartial(false);
        onChange?.(event);
      }}
      onBlur={(event) => {
        setPartial(event.currentTarget.validity.badInput);
        onBlur?.(event);
      }}
    />
  );
}
