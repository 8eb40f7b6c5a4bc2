import type { Cipher } from "@/lib/platform/cipher";
import type { Transaction } from "@/lib/platform/database/connect";

export const WRONG_KEY =
  "CHASQUI_SECRET_KEY is not the key that this database's secrets are encrypted with. Set that one. " +
  "If `chasqui rekey` was cut short, run it again.";

export function keyCheck(cipher: Cipher): { key_check: string } {
  return { key_check: cipher.seal("chasqui") };
}

/** Whether the database's secrets are sealed with this cipher's key. Asking holds off a rekey until the transaction ends. */
export async function holdsSecretKey(tx: Transaction, cipher: Cipher): Promise<boolean> {
  const { key_check } = await tx.installation.findFirstOrThrow({ select: { key_check: true } });
  try {
    cipher.open(key_check);
    return true;
  } catch {
    return false;
  }
}
