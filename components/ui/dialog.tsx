import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { useRef, useState, type ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { Button, IconButton, type ButtonProps } from "./button";
import { cn } from "./cn";
import { FormError } from "./form-error";

interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open while it is rendered. A click outside does not close it, so that nothing typed is lost. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps): ReactNode {
  const t = useMessages(commonMessages);
  const [opener] = useState(() => document.activeElement);
  const lastFocused = useRef<HTMLElement>(null);

  /** A portal hides its page between two links. Starting again would select the first field, for the next key to wipe. */
  function resumeFocus(event: Event): void {
    if (!lastFocused.current?.isConnected) return;
    event.preventDefault();
    lastFocused.current.focus();
  }

  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 grid grid-cols-1 items-start overflow-y-auto bg-scrim p-3 sm:py-[8vh]">
          <Primitive.Content
            {...(description === undefined && { "aria-describedby": undefined })}
            // While a field shows suggestions, Escape puts only those away.
            onEscapeKeyDown={(event) =>
              event.target instanceof Element &&
              event.target.matches("input[aria-expanded=true]") &&
              event.preventDefault()
            }
            onInteractOutside={(event) => event.preventDefault()}
            onFocus={(event) => (lastFocused.current = event.target)}
            onOpenAutoFocus={resumeFocus}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus({ preventScroll: true })}
            className={cn(
              "relative mx-auto grid w-full animate-appear grid-cols-1 gap-4 rounded-lg border bg-surface p-5 shadow-lg outline-none",
              wide ? "max-w-2xl" : "max-w-lg",
            )}
          >
            <div className="grid gap-1">
              <Primitive.Title className="pr-8 text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
              {description !== undefined && (
                <Primitive.Description className="wrap-anywhere text-muted">{description}</Primitive.Description>
              )}
            </div>
            {children}
            <IconButton
              icon={X}
              label={t("close")}
              onClick={onClose}
              className="absolute top-4 right-4 tap:top-2.5 tap:right-2.5"
            />
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** The end of a dialog's form: why it was refused, cancel, and the button that submits it. */
export function DialogActions({
  dismiss = "cancel",
  ...props
}: ButtonProps & { dismiss?: "cancel" | "close" }): ReactNode {
  const t = useMessages(commonMessages);
  return (
    <>
      <FormError />
      <div className="mt-1 flex flex-wrap justify-end gap-2">
        <Primitive.Close asChild>
          <Button>{t(dismiss)}</Button>
        </Primitive.Close>
        <Button type="submit" variant="primary" {...props} />
      </div>
    </>
  );
}

/** A button that opens a dialog. The dialog goes when the button does. */
export function DialogButton({
  dialog,
  ...button
}: ButtonProps & { dialog: (close: () => void) => ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
