import { buildPages, generateClient } from "@/launcher/build-steps.mjs";
import { startTestCluster } from "./database";

export default async function setUp(): Promise<() => Promise<void>> {
  await generateClient();
  await buildPages();
  const cluster = await startTestCluster();
  return () => cluster.stop();
}
