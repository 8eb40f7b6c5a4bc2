import { Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { isFramed } from "@/lib/client/browser/portal-link";
import type { ApiError } from "@/lib/client/requests/api-client";
import type { KeyEnding } from "@/lib/contracts/common/problems";
import { useMessages } from "@/lib/client/use-messages";
import { portalMessages } from "@/lib/i18n/messages/ui/portal";
import { DeadEnd } from "./dead-ends";

export type WhyUnusable = KeyEnding | "ended" | "missing";

/** The server soon forgets an expired link, and then only a page that had it open knows when it was to end. */
export function whyRefused({ problem }: ApiError, expiresAt?: string | null): WhyUnusable {
  return problem?.reason ?? (expiresAt && Date.parse(expiresAt) <= Date.now() ? "expired" : "ended");
}

export function UnusableLink({ why }: { why: WhyUnusable }): ReactNode {
  const t = useMessages(portalMessages);
  return (
    <main>
      <title>{t(`${why}.title`)}</title>
      <DeadEnd icon={Unlink} title={t(`${why}.title`)} description={t(`${why}.description`)}>
        <p className="font-medium">{t(isFramed() ? "reloadPage" : "openAgain")}</p>
      </DeadEnd>
    </main>
  );
}
