"use client";

import { useState, type ReactNode } from "react";
import { OwnContactsCard } from "@/components/contacts/contacts-card";
import { Traffic } from "@/components/statistics/traffic";
import { PageHeader } from "@/components/ui/page";
import { useFirstSteps } from "@/lib/client/api/first-steps";
import { useCan, useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { overviewMessages } from "@/lib/i18n/messages/ui/overview";
import { BacklogCard } from "./backlog-card";
import { Checklist, FirstEndpoint } from "./checklist";
import { NeedsAttention } from "./needs-attention";

function GettingStarted(): ReactNode {
  const isTenant = !useSeesAllTenants();
  const { data: steps } = useFirstSteps();
  // Once shown, the list stays for this visit, so that its last tick is seen.
  const [shown, setShown] = useState(false);
  if (steps && !steps.isComplete && !shown) setShown(true);
  if (!steps) return null;
  if (isTenant) return !steps.endpoint && <FirstEndpoint />;
  return shown && <Checklist steps={steps} />;
}

export function OverviewScreen(): ReactNode {
  const t = useMessages(overviewMessages);
  const maySetUp = useCan("manage_endpoints");
  return (
    <>
      <PageHeader title={t("title")} />
      <div className="grid grid-cols-1 gap-4 px-4 pb-8 md:px-6">
        {maySetUp && <GettingStarted />}
        <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-[minmax(0,1fr)_18rem]">
          <NeedsAttention />
          <BacklogCard />
        </div>
        <Traffic />
        <OwnContactsCard />
      </div>
    </>
  );
}
