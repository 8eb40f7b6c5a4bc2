"use client";

import { useCallback, useState, type ReactNode } from "react";
import { ErrorState, LoadingState } from "@/components/ui/states";
import { ApiProvider } from "@/lib/client/requests/api-provider";
import { CallerContext } from "@/lib/client/caller";
import { savePortalPreference, usePortalLink } from "@/lib/client/browser/portal-link";
import { PreferencesScope, usePreferences } from "@/lib/client/browser/preferences";
import { useRead } from "@/lib/client/requests/use-read";
import { PortalFrame } from "./portal-frame";
import { UnusableLink } from "./unusable-link";

const LOADING = <LoadingState className="p-6" />;

function Entrance({ children }: { children: ReactNode }): ReactNode {
  const me = useRead("me", "GET /v1/me", {});
  const branding = useRead("portal", "GET /v1/branding", {}, { staleTime: Infinity });
  if (me.data && me.data.actor.type !== "portal") return <UnusableLink why="missing" />;
  if (!me.data || !branding.data) {
    const error = me.error ?? branding.error;
    const retry = (): unknown => Promise.all([me.refetch(), branding.refetch()]);
    return <main>{error ? <ErrorState error={error} onRetry={retry} /> : LOADING}</main>;
  }
  return (
    <CallerContext value={me.data}>
      <PortalFrame branding={branding.data}>{children}</PortalFrame>
    </CallerContext>
  );
}

function Session({ token, children }: { token: string; children: ReactNode }): ReactNode {
  const [expired, setExpired] = useState(false);
  const expire = useCallback(() => setExpired(true), []);
  if (expired) return <UnusableLink why="expired" />;
  return (
    <ApiProvider token={token} basePath="/portal" onUnauthorized={expire}>
      <Entrance>{children}</Entrance>
    </ApiProvider>
  );
}

/** The dashboard's screens for one tenant. The link's token is its only credential, whatever cookies there are. */
export function Portal({ children }: { children: ReactNode }): ReactNode {
  const browser = usePreferences();
  const link = usePortalLink();
  if (!link) return LOADING;
  const { token, locale = browser.locale, theme = browser.theme } = link;
  return (
    <PreferencesScope locale={locale} theme={theme} choose={savePortalPreference}>
      {/* The key drops all that was loaded with an earlier link. */}
      {token ? (
        <Session key={token} token={token}>
          {children}
        </Session>
      ) : (
        <UnusableLink why="missing" />
      )}
    </PreferencesScope>
  );
}
