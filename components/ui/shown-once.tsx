import type { ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { Button } from "./button";
import { CodeBlock } from "./code";
import { CopyButton } from "./copy-button";

interface ShownOnceProps {
  value: string;
  note: ReactNode;
  copyLabel: string;
  onDone: () => void;
  /** More buttons. */
  children?: ReactNode;
}

/** The end of a dialog that made a key or a link, which cannot be read again. */
export function ShownOnce({ value, note, copyLabel, onDone, children }: ShownOnceProps): ReactNode {
  const t = useMessages(commonMessages);
  return (
    <>
      <p role="status" className="wrap-anywhere">
        {note}
      </p>
      <CodeBlock className="break-all select-all">{value}</CodeBlock>
      <div className="flex flex-wrap gap-2">
        <CopyButton showLabel text={value} label={copyLabel} className="h-8 px-3 text-sm" />
        {children}
        <Button variant="primary" className="ml-auto" onClick={onDone}>
          {t("done")}
        </Button>
      </div>
    </>
  );
}
