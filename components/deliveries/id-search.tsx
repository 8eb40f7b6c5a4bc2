import { Search } from "lucide-react";
import { useState, type ClipboardEvent, type ReactNode } from "react";
import { Form, Input } from "@/components/ui/field";
import { useCaller } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import type { LogAddress } from "./use-log-address";

/** Found anywhere in the text, since an id is often copied with its quotes or its whole log line. */
const GENERATED_ID = /\b(dlv|evt|ep)_[0-9a-z]{26,}\b/;

export function IdSearch({ address }: { address: LogAddress }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const seesAllTenants = useCaller().tenant_id === null;
  const [text, setText] = useState("");

  function jumpTo(typed: string): void {
    const [id, prefix] = GENERATED_ID.exec(typed) ?? [typed, /^(dlv|evt|ep)_/.exec(typed)?.[1]];
    setText("");
    if (prefix === "dlv") return address.select(id);
    const otherwise = seesAllTenants ? "tenant_id" : "type";
    // Filters left from before could hide the very thing that was asked for.
    address.setFilters(null);
    address.setFilters({ [prefix === "evt" ? "event_id" : prefix === "ep" ? "endpoint_id" : otherwise]: id });
  }

  function jumpOnPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData("text");
    if (!GENERATED_ID.test(pasted)) return;
    event.preventDefault();
    jumpTo(pasted);
  }

  return (
    <Form onSubmit={() => text.trim() && jumpTo(text.trim())} className="relative w-full sm:mr-1 sm:w-60">
      <Search className="pointer-events-none absolute inset-y-0 left-2 my-auto text-muted" />
      <Input
        aria-label={t("search.label")}
        placeholder={t("search.placeholder")}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        enterKeyHint="search"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onPaste={jumpOnPaste}
        className="pl-7 sm:h-7"
      />
    </Form>
  );
}
