import { X } from "lucide-react";
import { useState, type ClipboardEvent, type ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { SearchInput } from "@/components/ui/search";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import type { Address } from "./use-address";

/** Found anywhere in the text, since an id is often copied with its quotes or its whole log line. */
const GENERATED_ID = /\b(dlv|evt|ep|rpl)_[0-9a-z]{26,}\b/;
/** Other systems use these prefixes too, but with capitals. */
const PARTIAL_ID = /^(dlv|evt|ep|rpl)_[0-9a-z]*$/;

const PARAMETERS = { dlv: "delivery", evt: "event_id", ep: "endpoint_id", rpl: "replay_id" } as const;

/** The parameter of the delivery log's address that takes an id of this kind. */
export type IdKind = (typeof PARAMETERS)[keyof typeof PARAMETERS];

interface LogSearchProps {
  address: Address;
  onId: (kind: IdKind, id: string) => void;
}

/** Jumps to any id. Other text is searched for in the payloads. */
export function LogSearch({ address, onId }: LogSearchProps): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const searched = address.filters.q ?? "";
  const [draft, setDraft] = useState({ searched, text: searched });
  if (draft.searched !== searched) setDraft({ searched, text: searched });

  function find(typed: string): void {
    const [id, prefix] = GENERATED_ID.exec(typed) ?? PARTIAL_ID.exec(typed) ?? [];
    if (!id) return address.setFilters({ q: typed || null });
    setDraft({ searched, text: searched });
    onId(PARAMETERS[prefix as keyof typeof PARAMETERS], id);
  }

  function jumpOnPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData("text");
    if (!GENERATED_ID.test(pasted)) return;
    event.preventDefault();
    find(pasted);
  }

  return (
    <Form onSubmit={() => find(draft.text.trim())} className="relative w-full sm:mr-1 sm:w-60">
      <SearchInput
        aria-label={t("search.label")}
        placeholder={t("search.placeholder")}
        enterKeyHint="search"
        value={draft.text}
        onChange={(event) => setDraft({ searched, text: event.target.value })}
        onPaste={jumpOnPaste}
        className={searched && "border-accent/30 bg-accent-soft pr-7"}
      />
      {searched && (
        <IconButton
          icon={X}
          label={t("search.clear")}
          onClick={() => find("")}
          className="absolute inset-y-0 right-0.5 my-auto size-6"
        />
      )}
    </Form>
  );
}
