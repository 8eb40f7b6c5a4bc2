import type { ReactNode } from "react";
import { Time } from "@/components/ui/time";
import { useMessages } from "@/lib/client/use-messages";
import type { ApiKey } from "@/lib/contracts/access/api-keys";
import { settingsMessages } from "@/lib/i18n/messages/ui/settings";

export function KeyName({ name, hint }: ApiKey): ReactNode {
  return (
    <>
      {name} <code className="text-xs font-normal text-muted">…{hint}</code>
    </>
  );
}

export function KeyDetails({ scope, tenant_id, created_at }: ApiKey): ReactNode {
  const t = useMessages(settingsMessages);
  return (
    <>
      {t(`keys.scopes.${scope}`)} · {tenant_id === null ? t("keys.allTenants") : t("keys.oneTenant", { tenant_id })} ·{" "}
      {t("keys.created")} <Time value={created_at} />
    </>
  );
}
