import type { PublishedEvent, TestEventInput } from "@/lib/contracts/events";
import { JsonText } from "@/lib/contracts/json-text";
import { Problem } from "@/lib/contracts/problems";
import type { Context } from "@/lib/domain/context";
import { publishTest } from "@/lib/domain/events/publish";
import { getEndpoint } from "./get";

const TEST_TYPE = "webhook.test";

export async function sendTest(
  context: Context,
  id: string,
  { type = TEST_TYPE }: TestEventInput,
  waitSeconds: number,
): Promise<PublishedEvent> {
  const { active, tenant_id } = await getEndpoint(context, id);
  if (!active) throw new Problem("endpoint_inactive");
  const declared = await context.services.db.prisma.eventType.findUnique({ where: { name: type } });
  const payload = new JsonText(declared?.example ?? JSON.stringify({ test: true, type, endpoint_id: id }));
  return publishTest(context, id, { tenant_id, type, payload }, waitSeconds);
}
