import type { ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import type { LeftOut } from "@/lib/contracts/history/replays";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";

export function LeftOutList({ leftOut }: { leftOut: LeftOut }): ReactNode {
  const t = useMessages(recoveryMessages);
  const causes = (Object.keys(leftOut) as (keyof LeftOut)[]).filter((cause) => leftOut[cause] > 0);
  if (causes.length === 0) return null;
  return (
    <p className="text-muted">
      <span className="font-medium text-ink">{t("leftOut.title")}</span>{" "}
      {causes.map((cause) => t(`leftOut.${cause}`, { count: leftOut[cause] })).join("; ")}.
    </p>
  );
}
