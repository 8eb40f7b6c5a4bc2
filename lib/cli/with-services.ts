import { prepareInstallation } from "@/lib/domain/installation/prepare";
import { migrate } from "@/lib/platform/database/migrate";
import { openServices, type Services } from "@/lib/platform/services";
import type { Settings } from "@/lib/platform/settings";

/** How every role and command begins: migrate, connect, and check the secret key. */
export async function withServices<T>(settings: Settings, work: (services: Services) => Promise<T>): Promise<T> {
  await migrate(settings.directDatabaseUrl);
  const services = openServices(settings);
  try {
    await prepareInstallation(services);
    return await work(services);
  } finally {
    await services.close();
  }
}
