import type { Caller } from "@/lib/contracts/access/permissions";
import type { Context } from "./context";
import { canSendMail } from "./mail/queue";

export async function describeCaller({ services, actor, tenantId, permissions }: Context): Promise<Caller> {
  const key =
    tenantId === null
      ? null
      : await services.db.prisma.apiKey.findUnique({ where: { id: actor.id ?? "" }, include: { tenant: true } });
  return {
    actor,
    tenant_id: tenantId,
    tenant_name: key?.tenant?.name ?? null,
    expires_at: key?.expires_at?.toISOString() ?? null,
    permissions,
    sends_mail: await canSendMail(services.db.prisma, services),
  };
}
