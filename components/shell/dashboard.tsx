"use client";

import { MenuIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Sheet } from "@/components/ui/sheet";
import { ErrorState, LoadingState } from "@/components/ui/states";
import { ApiProvider } from "@/lib/client/requests/api-provider";
import { CallerContext } from "@/lib/client/caller";
import { signInAddress } from "@/lib/client/browser/sign-in-address";
import { SUMMARY } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { Navigation } from "./navigation";
import { FloatingNotices } from "./floating-notices";
import { RoleScope } from "./role-scope";
import { SkipLink } from "./skip-link";
import { ServiceBanner } from "./service-banner";

function goToSignIn(): void {
  location.replace(signInAddress(location));
}

function Frame({ children }: { children: ReactNode }): ReactNode {
  const t = useMessages(shellMessages);
  const [menuOpen, setMenuOpen] = useState(false);
  const { data: caller, error, refetch } = useRead("me", "GET /v1/me", {}, SUMMARY);
  const account = caller && <AccountMenu />;
  const waiting =
    error && error.status !== 401 ? <ErrorState error={error} onRetry={refetch} /> : <LoadingState className="p-6" />;

  return (
    <CallerContext value={caller ?? null}>
      <header className="z-20 flex border-b bg-canvas lg:fixed lg:inset-y-0 lg:w-54 lg:flex-col lg:border-r lg:border-b-0">
        <SkipLink />
        <div className="flex h-12 w-full items-center justify-between px-4 lg:h-14">
          <Logo />
          <IconButton icon={MenuIcon} label={t("openMenu")} onClick={() => setMenuOpen(true)} className="lg:hidden" />
        </div>
        <div className="hidden flex-1 flex-col lg:flex">
          <Navigation />
          {account}
        </div>
      </header>
      {menuOpen && (
        <Sheet side="left" title={<Logo />} onClose={() => setMenuOpen(false)}>
          <Navigation onNavigate={() => setMenuOpen(false)} />
          {account}
        </Sheet>
      )}
      <main id="content" className="lg:pl-54">
        {caller && <ServiceBanner />}
        {caller ? <RoleScope>{children}</RoleScope> : waiting}
        <FloatingNotices />
      </main>
    </CallerContext>
  );
}

/** The operator's frame. A screen inside it renders only once the operator is known. */
export function Dashboard({ children }: { children: ReactNode }): ReactNode {
  return (
    <ApiProvider onUnauthorized={goToSignIn}>
      <Frame>{children}</Frame>
    </ApiProvider>
  );
}
