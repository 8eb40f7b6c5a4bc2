import { BUILT_IN_POLICIES } from "@/lib/contracts/built-in-policies";
import type { Cipher } from "@/lib/platform/cipher";
import type { Transaction } from "@/lib/platform/database/connect";
import { END_IF_ABANDONED } from "@/lib/platform/database/silence";
import { run, takeTurn } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { installRoutines } from "@/lib/queue/install-routines";
import { installPublishFunction } from "@/lib/domain/outbox/publish-function";
import { policyColumns } from "@/lib/domain/policies/stored";
import { holdsSecretKey, keyCheck, WRONG_KEY } from "./secret-key";

async function checkSecretKey(tx: Transaction, cipher: Cipher): Promise<void> {
  await tx.installation.createMany({ data: keyCheck(cipher), skipDuplicates: true });
  if (!(await holdsSecretKey(tx, cipher))) throw new Error(WRONG_KEY);
}

async function storeBuiltInPolicies(tx: Transaction): Promise<void> {
  for (const [name, policy] of Object.entries(BUILT_IN_POLICIES)) {
    const columns = policyColumns(policy);
    await tx.deliveryPolicy.upsert({ where: { name }, create: { name, built_in: true, ...columns }, update: {} });
  }
}

/** Brings a migrated database in line with this version's code. Every process does so as it starts. */
export async function prepareInstallation({ db, cipher, settings }: Services): Promise<void> {
  await db.prisma.$transaction(async (tx) => {
    await run(tx, `select ${END_IF_ABANDONED}`);
    await takeTurn(tx, "prepare");
    await checkSecretKey(tx, cipher);
    await storeBuiltInPolicies(tx);
    await installRoutines(tx);
    await installPublishFunction(tx, settings.maxPayloadBytes);
  });
}
