import { useRef, useState, type ComponentProps, type ReactNode } from "react";
import { findJsonFault, type JsonFault } from "@/lib/client/text/json-text";
import { useMessages } from "@/lib/client/use-messages";
import { jsonFieldMessages } from "@/lib/i18n/messages/ui/json-field";
import { TextareaField, VERBATIM } from "./field";

interface JsonInput {
  text: string;
  setText: (text: string) => void;
  /** Whether the text may be sent. If not, the field says why and its cursor goes to the fault. */
  check: () => boolean;
  field: ComponentProps<"textarea"> & { fault: JsonFault | null };
}

/** The state of a `JsonField`. The text is checked but never rewritten. */
export function useJsonInput(initial: string, { optional = false, objectOnly = false } = {}): JsonInput {
  const ref = useRef<HTMLTextAreaElement>(null);
  const [text, keepText] = useState(initial);
  const [fault, setFault] = useState<JsonFault | null>(null);

  function setText(changed: string): void {
    keepText(changed);
    setFault(null);
  }

  function check(): boolean {
    const found = optional && text.trim() === "" ? null : findJsonFault(text, { objectOnly });
    setFault(found);
    if (found?.kind === "syntax") ref.current?.setSelectionRange(found.offset, found.offset);
    if (found) ref.current?.focus();
    return found === null;
  }

  return { text, setText, check, field: { ref, fault, value: text, onChange: (event) => setText(event.target.value) } };
}

export function JsonField({ fault, ...field }: ComponentProps<typeof TextareaField> & JsonInput["field"]): ReactNode {
  const t = useMessages(jsonFieldMessages);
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
    />
  );
}
