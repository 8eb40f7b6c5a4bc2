"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { AuthCard, AuthFrame, AuthLayout } from "@/components/auth/auth-layout";
import { Brand, BrandIcon } from "@/components/portal/brand";
import { Button } from "@/components/ui/button";
import { SiteNameContext } from "@/components/ui/page";
import { useMessages } from "@/lib/client/use-messages";
import { portalMessages } from "@/lib/i18n/messages/ui/portal";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

/** Reached from a portal only if its own frame has crashed. Even then a tenant is not shown Chasqui's name. */
function Frame({ children }: { children: ReactNode }): ReactNode {
  const t = useMessages(portalMessages);
  if (usePathname().split("/")[1] !== "portal") return <AuthLayout>{children}</AuthLayout>;
  return (
    <SiteNameContext value={t("name")}>
      <BrandIcon />
      <AuthFrame logo={<Brand />}>{children}</AuthFrame>
    </SiteNameContext>
  );
}

export function NotFoundScreen(): ReactNode {
  const t = useMessages(shellMessages);
  return (
    <AuthLayout>
      <AuthCard title={t("notFound.title")} description={t("notFound.description")}>
        <Button asChild size="lg">
          <a href="/">{t("notFound.action")}</a>
        </Button>
      </AuthCard>
    </AuthLayout>
  );
}

export function CrashScreen(): ReactNode {
  const t = useMessages(shellMessages);
  return (
    <Frame>
      <AuthCard title={t("crash.title")} description={t("crash.description")}>
        <Button size="lg" onClick={() => location.reload()}>
          {t("crash.action")}
        </Button>
      </AuthCard>
    </Frame>
  );
}
