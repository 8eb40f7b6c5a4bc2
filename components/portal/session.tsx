import { QueryObserver, useQueryClient } from "@tanstack/react-query";
import { Activity, useCallback, useEffect, useLayoutEffect, useState, type ReactNode } from "react";
import { isFramed } from "@/lib/client/browser/portal-link";
import { CallerContext } from "@/lib/client/caller";
import type { Renew } from "@/lib/client/requests/api-client";
import { ApiProvider } from "@/lib/client/requests/api-provider";
import { createTokenRelay } from "@/lib/client/requests/token-relay";
import type { Admission } from "./entrance";
import { PortalFrame } from "./portal-frame";
import { whyRefused, type WhyUnusable } from "./unusable-link";

/** How long the page stays in use after its link has ended. Only a frame has someone to ask for another. */
export function patienceMs(): number {
  return isFramed() ? 3000 : 0;
}

/** Hidden screens stop observing their queries, whose answers would be dropped, and with them the forms that they fill. */
function KeepAnswers(): ReactNode {
  const client = useQueryClient();
  useLayoutEffect(() => {
    const releases = client
      .getQueryCache()
      .getAll()
      .map(({ options, queryKey }) =>
        new QueryObserver(client, { ...options, queryKey, enabled: false }).subscribe(() => undefined),
      );
    return (): void => releases.forEach((release) => release());
  }, [client]);
  return null;
}

interface SessionProps {
  admission: Admission;
  hidden: boolean;
  onRefused: (token: string, why: WhyUnusable) => void;
  children: ReactNode;
}

/** One tenant's screens, with all that is loaded and typed in them. It outlives any one link. */
export function Session({ admission, hidden, onRefused, children }: SessionProps): ReactNode {
  const { token, caller, branding } = admission;
  const [relay] = useState(() => createTokenRelay(token));
  useEffect(() => relay.pass(token), [relay, token]);

  const renew = useCallback<Renew>(
    (refused, error, signal) => {
      if (refused === relay.token) onRefused(refused, whyRefused(error, caller.expires_at));
      // A query waits for as long as it is wanted. A change must not take effect long after it was asked for.
      return relay.after(refused, signal ?? AbortSignal.timeout(patienceMs()));
    },
    [relay, onRefused, caller.expires_at],
  );

  return (
    <ApiProvider token={token} renew={renew} basePath="/portal">
      {hidden && <KeepAnswers />}
      <Activity mode={hidden ? "hidden" : "visible"}>
        <CallerContext value={caller}>
          <PortalFrame branding={branding}>{children}</PortalFrame>
        </CallerContext>
      </Activity>
    </ApiProvider>
  );
}
