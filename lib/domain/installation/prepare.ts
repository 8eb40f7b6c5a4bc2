import type { Cipher } from "@/lib/platform/cipher";
import type { Transaction } from "@/lib/platform/database/connect";
import { END_IF_ABANDONED } from "@/lib/platform/database/silence";
import { run, takeTurn } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { installRoutines } from "@/lib/queue/routines/install-routines";
import { installPublishFunction } from "@/lib/queue/publishing/install-publish";
import { PUBLISH_OPERATIONS, UID_OPERATION } from "@/lib/domain/idempotency/keys";
import { storeBuiltInPolicies } from "@/lib/domain/policies/built-in";
import { holdsSecretKey, keyCheck, WRONG_KEY } from "./secret-key";

async function checkSecretKey(tx: Transaction, cipher: Cipher): Promise<void> {
  // Even an insert that adds nothing would set off `start_begins`, a trigger meant for the first release's starts.
  if ((await tx.installation.count()) === 0)
    await tx.installation.createMany({ data: keyCheck(cipher), skipDuplicates: true });
  if (!(await holdsSecretKey(tx, cipher))) throw new Error(WRONG_KEY);
}

/** Brings a migrated database in line with this version's code. Every process does so as it starts. */
export async function prepareInstallation(services: Services): Promise<void> {
  const { db, cipher, settings } = services;
  await db.prisma.$transaction(async (tx) => {
    await run(tx, `select ${END_IF_ABANDONED}`);
    await takeTurn(tx, "prepare");
    await checkSecretKey(tx, cipher);
    await installRoutines(tx);
    await installPublishFunction(tx, settings.maxPayloadBytes, { key: PUBLISH_OPERATIONS.event, uid: UID_OPERATION });
  });
  // Apart, because it locks endpoints, and so may have to be run again after a deadlock.
  await storeBuiltInPolicies(services);
}
