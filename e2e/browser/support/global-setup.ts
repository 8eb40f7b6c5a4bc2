import setUpCluster from "@/e2e/support/global-setup";
import { buildPages } from "@/launcher/build-steps.mjs";

export default async function setUp(): Promise<() => Promise<void>> {
  await buildPages();
  return setUpCluster();
}
