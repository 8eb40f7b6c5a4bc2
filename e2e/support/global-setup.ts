import { generateClient } from "@/launcher/build-steps.mjs";
import { startTestCluster } from "./database";

export default async function setUp(): Promise<() => Promise<void>> {
  await generateClient();
  const cluster = await startTestCluster();
  return () => cluster.stop();
}
