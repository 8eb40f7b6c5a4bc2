import { Check, Copy, X, type LucideIcon } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { copyText } from "@/lib/client/browser/clipboard";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { Button, IconButton } from "./button";

const FEEDBACK_MS = 1800;

interface CopyButtonProps {
  /** A function puts off the work of making the text, or of fetching it, until the click. */
  text: string | (() => string | Promise<string>);
  label: string;
  icon?: LucideIcon;
  /** Otherwise the label is the icon's tooltip. */
  showLabel?: boolean;
  className?: string;
}

export function CopyButton({ text, label, icon = Copy, showLabel, className }: CopyButtonProps): ReactNode {
  const t = useMessages(commonMessages);
  const [outcome, setOutcome] = useState<"copied" | "copyFailed" | null>(null);

  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(null), FEEDBACK_MS);
    return (): void => clearTimeout(timer);
  }, [outcome]);

  function copy(): void {
    void Promise.resolve(typeof text === "string" ? text : text())
      .then(copyText, () => false)
      .then((done) => setOutcome(done ? "copied" : "copyFailed"));
  }

  const Icon = outcome ? { copied: Check, copyFailed: X }[outcome] : icon;
  return (
    <>
      {showLabel ? (
        <Button icon={Icon} size="sm" onClick={copy} className={className}>
          {label}
        </Button>
      ) : (
        <IconButton icon={Icon} label={label} onClick={copy} className={className} />
      )}
      <span aria-live="polite" className="sr-only">
        {outcome && t(outcome)}
      </span>
    </>
  );
}
