import { BUILT_IN_POLICIES } from "@/lib/contracts/built-in-policies";
import type { Cipher } from "@/lib/platform/cipher";
import type { Transaction } from "@/lib/platform/database/connect";
import { takeTurn } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { installRoutines } from "@/lib/queue/install-routines";
import { policyColumns } from "@/lib/domain/policies/stored";

async function checkSecretKey(tx: Transaction, cipher: Cipher): Promise<void> {
  const installation =
    (await tx.installation.findFirst()) ??
    (await tx.installation.create({ data: { key_check: cipher.seal("chasqui") } }));
  try {
    cipher.open(installation.key_check);
  } catch {
    throw new Error("CHASQUI_SECRET_KEY is not the key that this database's secrets are encrypted with. Set that one.");
  }
}

async function storeBuiltInPolicies(tx: Transaction): Promise<void> {
  for (const [name, policy] of Object.entries(BUILT_IN_POLICIES)) {
    const columns = policyColumns(policy);
    await tx.deliveryPolicy.upsert({ where: { name }, create: { name, built_in: true, ...columns }, update: {} });
  }
}

/** Brings a migrated database in line with this version's code. Every process does so as it starts. */
export async function prepareInstallation({ db, cipher }: Services): Promise<void> {
  await db.prisma.$transaction(async (tx) => {
    await takeTurn(tx, "prepare");
    await checkSecretKey(tx, cipher);
    await storeBuiltInPolicies(tx);
    await installRoutines(tx);
  });
}
