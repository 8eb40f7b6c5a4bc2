import { useQueryClient } from "@tanstack/react-query";
import { UserCog } from "lucide-react";
import { Fragment, useEffect, useState, type ReactNode } from "react";
import { Callout } from "@/components/ui/status";
import { useCaller } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

/**
 * Starts the screen afresh when the operator's role changes. An open dialog or a revealed secret must not outlast the
 * permission for it, and neither may an answer, since the API masks by permission.
 */
export function RoleScope({ children }: { children: ReactNode }): ReactNode {
  const t = useMessages(shellMessages);
  const common = useMessages(commonMessages);
  const queryClient = useQueryClient();
  const permissions = useCaller().permissions.join();
  const [acknowledged, setAcknowledged] = useState(permissions);

  // As a clean-up, this runs after the old screen has let go of its queries, so none that is now forbidden is asked again.
  useEffect(
    () => (): void => void queryClient.resetQueries({ predicate: ({ queryKey }) => queryKey[0] !== "me" }),
    [queryClient, permissions],
  );

  return (
    <>
      <div aria-live="polite">
        {acknowledged !== permissions && (
          <Callout tone="neutral" icon={UserCog} className="rounded-none border-b bg-sunken px-4 md:px-6">
            {t("roleChanged")}{" "}
            <button
              type="button"
              className="rounded-sm text-accent underline"
              onClick={() => setAcknowledged(permissions)}
            >
              {common("close")}
            </button>
          </Callout>
        )}
      </div>
      <Fragment key={permissions}>{children}</Fragment>
    </>
  );
}
