import { onTestFinished } from "vitest";
import { createEmptyDatabase } from "@/e2e/support/database";
import { startReceiver } from "@/e2e/support/receiver";
import { installationForTest } from "@/e2e/support/scenario";
import { migrate } from "@/lib/platform/database/migrate";
import { loadFixture } from "./fixture";

/** The release's database as it left it, until the running test ends. */
export async function restore(release: string) {
  const database = await createEmptyDatabase();
  onTestFinished(() => database.drop());
  const receiver = await startReceiver();
  onTestFinished(() => receiver.close());
  return { url: database.url, receiver, recording: await loadFixture(release, database.url, receiver.url) };
}

/** Today's API on the release's database, with no worker yet. */
export async function upgrade(release: string) {
  const { url, receiver, recording } = await restore(release);
  await migrate(url);
  const app = await installationForTest({ env: { ...recording.env, DATABASE_URL: url }, worker: false });
  return { app, receiver, ...recording, admin: app.as(recording.credentials.tokens.admin) };
}
