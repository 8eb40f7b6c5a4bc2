import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useMessages } from "@/lib/client/use-messages";
import { pauseMessages } from "@/lib/i18n/messages/ui/pauses";

/** There are two ways to stop an endpoint's traffic, and one loses events. The dialog of each offers the other. */
export function OtherWay({ verb, onChoose }: { verb: "pause" | "deactivate"; onChoose: () => void }): ReactNode {
  const t = useMessages(pauseMessages);
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2 rounded-md border px-3 py-2">
      <p className="flex-1 basis-56">{t(`instead.${verb}`)}</p>
      <Button size="sm" onClick={onChoose}>
        {t(verb === "pause" ? "instead.toPause" : "instead.toDeactivate")}
      </Button>
    </div>
  );
}
