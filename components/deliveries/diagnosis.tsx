import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/status";

/** The API's advice on a failure, if it has any. */
export function Diagnosis({ text, className }: { text?: string | null; className?: string }): ReactNode {
  return (
    text && (
      <Callout tone="warning" icon={Lightbulb} className={className}>
        {text}
      </Callout>
    )
  );
}
