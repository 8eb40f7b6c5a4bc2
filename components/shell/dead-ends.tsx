"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { AuthCard, AuthLayout } from "@/components/auth/auth-layout";
import { Button } from "@/components/ui/button";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

export function NotFoundScreen(): ReactNode {
  const t = useMessages(shellMessages);
  const home = usePathname().startsWith("/portal/") ? "/portal" : "/";
  return (
    <AuthLayout>
      <AuthCard title={t("notFound.title")} description={t("notFound.description")}>
        <Button asChild size="lg">
          <a href={home}>{t("notFound.action")}</a>
        </Button>
      </AuthCard>
    </AuthLayout>
  );
}

export function CrashScreen(): ReactNode {
  const t = useMessages(shellMessages);
  return (
    <AuthLayout>
      <AuthCard title={t("crash.title")} description={t("crash.description")}>
        <Button size="lg" onClick={() => location.reload()}>
          {t("crash.action")}
        </Button>
      </AuthCard>
    </AuthLayout>
  );
}
