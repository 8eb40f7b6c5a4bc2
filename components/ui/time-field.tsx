import { useState, type ComponentProps, type ReactNode, type SyntheticEvent } from "react";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { Field } from "./field";

/** Without it, a browser takes a year of six digits. */
const LATEST = "9999-12-30T00:00";

/** A local date and time. A half-typed one reads as empty, so the field says so and its `Form` is held back. */
export function TimeField({ error, onChange, onBlur, ...field }: ComponentProps<typeof Field>): ReactNode {
  const t = useMessages(commonMessages);
  const [partial, setPartial] = useState(false);
  const check = (event: SyntheticEvent<HTMLInputElement>): void => setPartial(event.currentTarget.validity.badInput);
  return (
    <Field
      {...field}
      type="datetime-local"
      max={LATEST}
      error={partial ? t("time.partial") : error}
      onInvalid={check}
      onChange={(event) => {
        setPartial(false);
        onChange?.(event);
      }}
      onBlur={(event) => {
        check(event);
        onBlur?.(event);
      }}
    />
  );
}
