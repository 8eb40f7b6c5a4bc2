import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import type { Branding } from "@/lib/contracts/access/portal";
import { portalMessages } from "@/lib/i18n/messages/ui/portal";

/** The operator's logo and name. Tenants are their customers, so Chasqui's own never stand in. */
export function Brand({ name, logo }: Partial<Branding>): ReactNode {
  const t = useMessages(portalMessages);
  return (
    <span className="flex min-w-0 items-center gap-2 text-base font-semibold tracking-tight">
      {logo ? (
        <img src={logo} alt="" className="h-6 max-w-32 shrink-0 object-contain" />
      ) : (
        <span className="grid size-6 shrink-0 place-items-center rounded-md bg-accent text-on-accent">
          <Webhook />
        </span>
      )}
      <span className="truncate">{name ?? t("name")}</span>
    </span>
  );
}
