import type { ServiceStatus } from "@/lib/contracts/history/statistics";
import type { Context } from "@/lib/domain/context";
import { findTroubles } from "@/lib/domain/installation/troubles";
import { countPauses } from "@/lib/domain/pauses/list";
import { countLiveWorkers } from "./workers";

export async function getStatus(context: Context): Promise<ServiceStatus> {
  const { services, tenantId } = context;
  return {
    live_workers: await countLiveWorkers(services.db.prisma),
    // To a tenant, any trouble reads as "nothing is being sent".
    troubles: (await findTroubles(services)).filter((trouble) => tenantId === null || trouble !== "mail_stuck"),
    pauses: await countPauses(context),
  };
}
