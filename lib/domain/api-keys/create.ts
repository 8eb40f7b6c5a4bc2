import type { CreateApiKeyInput, CreatedApiKey } from "@/lib/contracts/access/api-keys";
import { recordAudit } from "@/lib/domain/audit/record";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { transactOnce } from "@/lib/domain/idempotency";
import { mintKey, presentApiKey } from "./stored";

export async function createApiKey(context: Context, input: CreateApiKeyInput): Promise<CreatedApiKey> {
  const { name, scope } = input;
  const tenantId = visibleTenant(context, input.tenant_id) ?? null;
  return await transactOnce(context, { name: "create_api_key", tenantId, input, answerIsSecret: true }, async (tx) => {
    const { row, key } = await mintKey(tx, context, "chq_", { name, scope, tenant_id: tenantId });
    await recordAudit(tx, context, "api_key.created", row, { name, scope });
    return { ...presentApiKey(row), key };
  });
}
