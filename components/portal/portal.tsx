"use client";

import { useCallback, useEffect, useState, type ReactNode } from "react";
import { LoadingState } from "@/components/ui/states";
import { acceptLink, askForNewLink, savePortalPreference, usePortalLink } from "@/lib/client/browser/portal-link";
import { PreferencesScope, usePreferences } from "@/lib/client/browser/preferences";
import { BrandIcon } from "./brand";
import { Entrance, type Admission } from "./entrance";
import { patienceMs, Session } from "./session";
import { UnusableLink, type WhyUnusable } from "./unusable-link";

/** True from when a token has ended until it is no longer worth waiting for the next. */
function useIsAwaitingRenewal(endedToken: string | undefined): boolean {
  const [givenUp, setGivenUp] = useState<string>();
  useEffect(() => {
    if (endedToken === undefined) return;
    const timer = setTimeout(() => setGivenUp(endedToken), patienceMs());
    return (): void => clearTimeout(timer);
  }, [endedToken]);
  return endedToken !== undefined && endedToken !== givenUp;
}

/** `token` is that of the current link, and `admission` is of the last link that worked. */
function Access({ token, children }: { token: string | undefined; children: ReactNode }): ReactNode {
  const [admission, setAdmission] = useState<Admission>();
  const [refusals, setRefusals] = useState<ReadonlyMap<string, WhyUnusable>>(new Map());

  const admit = useCallback((admitted: Admission) => {
    acceptLink(admitted.tenant);
    setAdmission(admitted);
  }, []);
  const refuse = useCallback((refused: string, why: WhyUnusable) => {
    setRefusals((known) => (known.has(refused) ? known : new Map(known).set(refused, why)));
  }, []);

  const why = token === undefined ? "missing" : refusals.get(token);
  useEffect(() => {
    if (why) askForNewLink();
  }, [token, why]);

  const isAwaitingRenewal = useIsAwaitingRenewal(
    admission && refusals.has(admission.token) ? admission.token : undefined,
  );
  const showsScreens = isAwaitingRenewal || (!why && token === admission?.token);
  return (
    <>
      <BrandIcon {...admission?.branding} />
      {why && !showsScreens && <UnusableLink why={why} />}
      {token && !why && <Entrance token={token} quiet={showsScreens} onAdmitted={admit} onRefused={refuse} />}
      {admission && (
        // The key drops all that was loaded or typed for another tenant, or with other rights.
        <Session
          key={JSON.stringify([admission.tenant, admission.caller.permissions])}
          admission={admission}
          hidden={!showsScreens}
          onRefused={refuse}
        >
          {children}
        </Session>
      )}
    </>
  );
}

/** The dashboard's screens for one tenant. The link's token is its only credential, whatever cookies there are. */
export function Portal({ children }: { children: ReactNode }): ReactNode {
  const browser = usePreferences();
  const link = usePortalLink();
  if (!link) {
    return (
      <>
        <BrandIcon />
        <LoadingState className="p-6" />
      </>
    );
  }
  const { token, locale = browser.locale, theme = browser.theme } = link;
  return (
    <PreferencesScope locale={locale} theme={theme} choose={savePortalPreference}>
      <Access token={token}>{children}</Access>
    </PreferencesScope>
  );
}
