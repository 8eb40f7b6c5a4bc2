import { X } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { SearchInput } from "@/components/ui/search";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import type { Address } from "./use-address";
import { useOwnId, type IdKind } from "./use-own-id";

export type { IdKind } from "./use-own-id";

interface LogSearchProps {
  address: Address;
  onId: (kind: IdKind, id: string) => void;
}

/** Jumps to any id of ours. Other text is searched for in the payloads. */
export function LogSearch({ address, onId }: LogSearchProps): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const searched = address.filters.q ?? "";
  const [draft, setDraft] = useState({ searched, text: searched });
  if (draft.searched !== searched) setDraft({ searched, text: searched });

  const ownIdIn = useOwnId();
  const latestTry = useRef(0);

  async function jumpToIdIn(text: string, otherwise?: () => void): Promise<void> {
    const thisTry = ++latestTry.current;
    const found = await ownIdIn(text);
    if (thisTry !== latestTry.current) return;
    if (!found) return otherwise?.();
    setDraft({ searched, text: searched });
    onId(found.kind, found.id);
  }

  function find(typed: string): void {
    void jumpToIdIn(typed, () => address.setFilters({ q: typed || null }));
  }

  return (
    <Form onSubmit={() => find(draft.text.trim())} className="relative w-full sm:mr-1 sm:w-60">
      <SearchInput
        aria-label={t("search.label")}
        placeholder={t("search.placeholder")}
        enterKeyHint="search"
        value={draft.text}
        onChange={(event) => setDraft({ searched, text: event.target.value })}
        onPaste={(event) => void jumpToIdIn(event.clipboardData.getData("text"))}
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
