import type { Cipher } from "@/lib/platform/cipher";
import type { Transaction } from "@/lib/platform/database/connect";
import { END_IF_ABANDONED } from "@/lib/platform/database/silence";
import { onlyRow, run } from "@/lib/platform/database/sql";

export const WRONG_KEY =
  "CHASQUI_SECRET_KEY is not the key that this database's secrets are encrypted with. Set that one. " +
  "If `chasqui rekey` was cut short, run it again.";

export function keyCheck(cipher: Cipher): { key_check: string } {
  return { key_check: cipher.seal("chasqui") };
}

/**
 * Whether the database's secrets are sealed with this cipher's key. Asking holds off a rekey until the transaction ends.
 * Every transaction asks, so this also bounds how long one may be left open.
 */
export async function holdsSecretKey(tx: Transaction, cipher: Cipher): Promise<boolean> {
  const { key_check } = onlyRow(
    await run<{ key_check: string }>(tx, `select key_check, ${END_IF_ABANDONED} from chasqui.installation`),
  );
  try {
    cipher.open(key_check);
    return true;
  } catch {
    return false;
  }
}
