import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

export interface Cipher {
  seal(text: string): string;
  /** Throws when the text was sealed with another key, or altered. */
  open(sealed: string): string;
}

const ALGORITHM = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Sealed text is the nonce, the tag and the ciphertext, in base64. */
export function createCipher(secretKey: string): Cipher {
  const key = Buffer.from(hkdfSync("sha256", secretKey, "", "chasqui sealed text", 32));
  return {
    seal(text): string {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(ALGORITHM, key, nonce);
      const ciphertext = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), ciphertext]).toString("base64");
    },
    open(sealed): string {
      const bytes = Buffer.from(sealed, "base64");
      const decipher = createDecipheriv(ALGORITHM, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
    },
  };
}
