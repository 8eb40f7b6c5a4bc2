import { rename } from "node:fs/promises";
import { borrowPrivateDatabase } from "@/cli/cluster/private-database";
import { secretKeyFile, storedSecretKey } from "@/cli/cluster/secret-key";
import { withDatabase } from "@/cli/with-database";
import { rekey } from "@/lib/domain/installation/rekey";
import { followingDatabaseClock } from "@/lib/platform/database/follow-clock";
import { migrate } from "@/lib/platform/database/migrate";
import { openServices } from "@/lib/platform/services";
import { loadSettings, readVariables } from "@/lib/platform/settings";

/** It skips the usual check of the key, so that a run which was cut short after its commit can be repeated. */
export async function changeSecretKey(): Promise<void> {
  const { CHASQUI_SECRET_KEY: given, CHASQUI_NEW_SECRET_KEY: wanted } = readVariables(process.env);
  await withDatabase(process.env, borrowPrivateDatabase, async (env) => {
    const settings = loadSettings(env);
    if (given !== undefined && wanted === undefined) {
      throw new Error("Set CHASQUI_NEW_SECRET_KEY to the new key, such as `openssl rand -hex 32` prints.");
    }
    // A generated key is on disk before anything is sealed with it.
    const file = secretKeyFile(settings.dataDir);
    const newKey = wanted ?? (await storedSecretKey(`${file}.next`));
    if (newKey === settings.secretKey) throw new Error("CHASQUI_NEW_SECRET_KEY is the key in use. Choose another.");

    await migrate(settings.directDatabaseUrl);
    const services = openServices(settings);
    const changed = await followingDatabaseClock(services.db, () => rekey(services, newKey)).finally(() =>
      services.close(),
    );
    console.log(changed ? "Every secret is now encrypted with the new key." : "The new key is in use already.");
    if (wanted === undefined) await rename(`${file}.next`, file);
    console.log(
      wanted === undefined
        ? `It is in ${file}. Earlier backups still need the old one.`
        : "Set CHASQUI_SECRET_KEY to it before you start Chasqui. Earlier backups still need the old one.",
    );
  });
}
