import { emailSchema } from "@/lib/contracts/access/operators";
import type { Services } from "@/lib/platform/services";
import { recordAudit } from "@/lib/domain/audit/record";
import { systemContext } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { mintLink } from "./links";

/** The old password works until the link is used. */
export function createPasswordResetLink(services: Services, typedEmail: string): Promise<string> {
  return transact(services, async (tx) => {
    const operator = await tx.operator.findUnique({ where: { email: emailSchema.safeParse(typedEmail).data ?? "" } });
    if (!operator) throw new Error(`No operator has the address ${JSON.stringify(typedEmail)}.`);
    const { id, email, role } = operator;
    await recordAudit(tx, systemContext(services), "operator.reset_requested", id);
    return (await mintLink(tx, services.settings, { purpose: "password_reset", email, role })).url;
  });
}
