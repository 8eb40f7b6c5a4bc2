import { Search } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { useMessages } from "@/lib/client/use-messages";
import { searchMessages } from "@/lib/i18n/messages/ui/search";
import { Key } from "./key";
import { SearchDialog } from "./search-dialog";

/** Opens the search, by a click or by its shortcut, so a frame has one. On a narrow screen it is only an icon. */
export function SearchButton({ className }: { className?: string }): ReactNode {
  const t = useMessages(searchMessages);
  const [open, setOpen] = useState(false);

  useEffect(() => {
    function openOnShortcut(event: KeyboardEvent): void {
      if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
      // A browser's autofill sends this event with no key.
      if (!["k", "K"].includes(event.key)) return;
      event.preventDefault();
      setOpen(true);
    }
    window.addEventListener("keydown", openOnShortcut);
    return (): void => window.removeEventListener("keydown", openOnShortcut);
  }, []);

  return (
    <>
      <Button
        icon={Search}
        variant="ghost"
        aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className={cn("gap-2.5 font-normal max-lg:size-7 max-lg:px-0 lg:border lg:bg-surface lg:pr-1.5", className)}
      >
        <span className="flex-1 text-left max-lg:sr-only">{t("open")}</span>
        <span aria-hidden className="max-lg:hidden">
          <Key>{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</Key>
        </span>
      </Button>
      {open && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}
