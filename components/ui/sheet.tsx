import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useRef, useState, type ReactNode } from "react";
import { useMediaQuery } from "@/lib/client/browser/browser-state";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { IconButton } from "./button";
import { cn } from "./cn";

/** Tailwind's `xl`, from which a screen leaves room for its sheet with `xl:pr-sheet`. */
const ROOM_TO_DOCK = "(min-width: 80rem)";

interface SheetProps {
  title: ReactNode;
  /** Buttons before the close button. */
  actions?: ReactNode;
  /** On the left it is a menu, and always covers the page. */
  side?: "left" | "right";
  onClose: () => void;
  children: ReactNode;
}

/** A side panel, open while it is rendered. On a wide screen the page beside it stays usable. */
export function Sheet({ title, actions, side = "right", onClose, children }: SheetProps): ReactNode {
  const t = useMessages(commonMessages);
  const docked = useMediaQuery(ROOM_TO_DOCK) && side === "right";
  const content = useRef<HTMLDivElement>(null);
  const [opener] = useState(() => document.activeElement);

  function takeFocus(event: Event): void {
    event.preventDefault();
    // Beside a list the focus stays on the row, so that the arrow keys go on working.
    if (!docked) content.current?.focus();
  }

  function returnFocus(event: Event): void {
    event.preventDefault();
    if (document.activeElement === document.body && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
  }

  return (
    <Dialog.Root open modal={!docked} onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 bg-scrim" />
        <Dialog.Content
          ref={content}
          aria-describedby={undefined}
          onOpenAutoFocus={takeFocus}
          onCloseAutoFocus={returnFocus}
          onInteractOutside={(event) => docked && event.preventDefault()}
          className={cn(
            "fixed inset-y-0 z-30 flex max-w-full flex-col outline-none",
            side === "right" ? "right-0 w-140 bg-surface sm:border-l xl:w-sheet" : "left-0 w-64 border-r bg-canvas",
          )}
        >
          <div className="flex h-14 shrink-0 items-center gap-1 border-b pr-3 pl-4 sm:pl-5">
            <Dialog.Title className="min-w-0 flex-1 truncate font-semibold">{title}</Dialog.Title>
            {actions}
            <IconButton icon={X} label={t("close")} onClick={onClose} />
          </div>
          <div className="flex min-h-0 flex-1 flex-col overflow-y-auto overscroll-contain">{children}</div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
