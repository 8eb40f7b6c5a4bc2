import type { ReactNode } from "react";
import { OperationProgress } from "@/components/operations/operation-progress";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import { useBulkReplays } from "@/lib/client/api/recovery";
import { useActorName } from "@/lib/client/use-actor-name";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { BulkReplay } from "@/lib/contracts/history/replays";
import { recoveryMessages } from "@/lib/i18n/messages/ui/recovery";

export function ReplayCard({ endpoint, replay }: { endpoint: Endpoint; replay: BulkReplay }): ReactNode {
  const t = useMessages(recoveryMessages);
  const actorName = useActorName();
  const origin = (
    <span className="wrap-anywhere">
      <Time value={replay.created_at} /> · {actorName(replay.actor)}: <q>{replay.reason}</q>
    </span>
  );
  return (
    <Card title={t(replay.status === "running" ? "running" : "latest")} description={origin}>
      <OperationProgress id={replay.id} waits={!endpoint.active} />
    </Card>
  );
}

/** The last one to be over. Those that still run show above the tabs. */
export function LatestRecovery({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const replay = useBulkReplays(endpoint.id).data?.find(({ status }) => status !== "running");
  return replay && <ReplayCard key={replay.id} endpoint={endpoint} replay={replay} />;
}
