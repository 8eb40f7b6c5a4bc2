import { useRef, useState, type ComponentProps, type ReactNode } from "react";
import { findJsonFault, type JsonFault } from "@/lib/client/text/json-text";
import { useMessages } from "@/lib/client/use-messages";
import { jsonFieldMessages } from "@/lib/i18n/messages/ui/json-field";
import { TextareaField, VERBATIM } from "./field";
import { goToField } from "./form";
import { useSubmitCheck } from "./submit-check";

interface JsonFieldProps extends Omit<ComponentProps<typeof TextareaField>, "onChange"> {
  value: string;
  onChange: (text: string) => void;
  optional?: boolean;
  objectOnly?: boolean;
}

/** Its text is checked but never rewritten. A fault holds the form back, and the cursor goes to it. */
export function JsonField({ value, onChange, optional, objectOnly, ...field }: JsonFieldProps): ReactNode {
  const t = useMessages(jsonFieldMessages);
  const area = useRef<HTMLTextAreaElement>(null);
  const [checked, setChecked] = useState<{ text: string; fault: JsonFault | null }>();
  const fault = checked?.text === value ? checked.fault : null;

  useSubmitCheck(() => {
    const found = optional && value.trim() === "" ? null : findJsonFault(value, { objectOnly });
    setChecked({ text: value, fault: found });
    if (found?.kind === "syntax") area.current?.setSelectionRange(found.offset, found.offset);
    if (found) goToField(area.current);
    return found === null;
  });

  const complaint =
    fault?.kind === "syntax" ? t("syntax", { line: fault.line, column: fault.column }) : fault && t(fault.kind);
  return (
    <TextareaField
      rows={8}
      {...VERBATIM}
      autoCorrect="off"
      className="font-mono text-xs leading-5"
      error={complaint ?? undefined}
      {...field}
      ref={area}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
