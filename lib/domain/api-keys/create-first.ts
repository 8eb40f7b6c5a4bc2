import type { Services } from "@/lib/platform/services";
import { systemContext } from "@/lib/domain/context";
import { createApiKey } from "./create";

/** An admin key for a newcomer. Null once a key was ever made, or when the settings bring one. */
export async function createFirstApiKey(services: Services): Promise<string | null> {
  if (services.settings.adminKey !== undefined) return null;
  if (await services.db.prisma.apiKey.findFirst({ select: { id: true } })) return null;
  return (await createApiKey(systemContext(services), { name: "First key", scope: "admin" })).key;
}
