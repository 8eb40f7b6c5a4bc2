import { CircleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { useMessages } from "@/lib/client/use-messages";
import type { Scope } from "@/lib/contracts/history/statistics";
import { statisticsMessages } from "@/lib/i18n/messages/ui/statistics";

/** How many deliveries are lost, as a link to their list. */
export function LostLink({ count, scope }: { count: number; scope: Scope }): ReactNode {
  const t = useMessages(statisticsMessages);
  const logLink = useLogLink();
  return (
    <Link
      href={logLink({ ...scope, lost: "true" })}
      className="tap-target relative inline-flex items-center gap-1.5 font-medium text-danger underline underline-offset-2"
    >
      <CircleAlert />
      {t("lost", { count })}
    </Link>
  );
}
