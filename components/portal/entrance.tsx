import { useCallback, useEffect, type ReactNode } from "react";
import { ErrorState, LoadingState } from "@/components/ui/states";
import type { ApiError } from "@/lib/client/requests/api-client";
import { ApiProvider } from "@/lib/client/requests/api-provider";
import { useRead } from "@/lib/client/requests/use-read";
import type { Caller } from "@/lib/contracts/access/permissions";
import type { Branding } from "@/lib/contracts/access/portal";
import { whyRefused, type WhyUnusable } from "./unusable-link";

/** A token that has proved to be a portal's, with what it opens. */
export interface Admission {
  token: string;
  tenant: string;
  caller: Caller;
  branding: Branding;
}

interface EntranceProps {
  token: string;
  /** Something else is on screen, so the check shows neither its progress nor its failure. */
  quiet: boolean;
  onAdmitted: (admission: Admission) => void;
  onRefused: (token: string, why: WhyUnusable) => void;
}

const ONCE = { staleTime: Infinity };

function Check({ token, quiet, onAdmitted, onRefused }: EntranceProps): ReactNode {
  const me = useRead("me", "GET /v1/me", {}, ONCE);
  const brand = useRead("portal", "GET /v1/branding", {}, ONCE);
  const [caller, branding] = [me.data, brand.data];

  useEffect(() => {
    if (!caller) return;
    if (caller.actor.type !== "portal" || caller.tenant_id === null) onRefused(token, "missing");
    else if (branding) onAdmitted({ token, tenant: caller.tenant_id, caller, branding });
  }, [token, caller, branding, onAdmitted, onRefused]);

  if (quiet) return null;
  const error = me.error ?? brand.error;
  const retry = (): unknown => Promise.all([me.refetch(), brand.refetch()]);
  return <main>{error ? <ErrorState error={error} onRetry={retry} /> : <LoadingState className="p-6" />}</main>;
}

/** Finds out whose a token is before any screen uses it, so that one tenant's form is never sent with another's token. */
export function Entrance(props: EntranceProps): ReactNode {
  const { token, onRefused } = props;
  const refuse = useCallback((error: ApiError) => onRefused(token, whyRefused(error)), [token, onRefused]);
  return (
    <ApiProvider key={token} token={token} onUnauthorized={refuse}>
      <Check {...props} />
    </ApiProvider>
  );
}
