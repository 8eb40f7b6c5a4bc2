import type { ServiceStatus } from "@/lib/contracts/history/statistics";
import type { Context } from "@/lib/domain/context";
import { findTroubles } from "@/lib/domain/installation/troubles";
import { countLiveWorkers } from "./workers";

export async function getStatus({ services }: Context): Promise<ServiceStatus> {
  return { live_workers: await countLiveWorkers(services.db.prisma), troubles: await findTroubles(services) };
}
