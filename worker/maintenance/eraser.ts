import { advanceErasure } from "@/lib/domain/tenants/finish-erasure";
import type { Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

const IDLE_PAUSE_MS = 5000;

/** Finishes the erasures of tenants. It need not know whether the process that began one is alive: they take turns. */
export function startEraser(services: Services): Loop {
  return startLoop("eraser", services.log, async () => {
    const erasures = await services.db.prisma.erasure.findMany({ select: { tenant_id: true } });
    let unfinished = false;
    for (const { tenant_id } of erasures) {
      const more = await advanceErasure(services, tenant_id).catch((err: unknown) => {
        services.log.error({ err, tenantId: tenant_id }, "Cannot go on with erasing a tenant; it is tried again");
        return false;
      });
      unfinished ||= more;
    }
    return unfinished ? 0 : IDLE_PAUSE_MS;
  });
}
