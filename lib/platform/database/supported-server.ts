export const OLDEST_POSTGRES = 15;

export interface ServerFacts {
  major: number;
  encoding: string;
  isolation: string;
}

export function assertSupportedServer({ major, encoding, isolation }: ServerFacts): void {
  if (major < OLDEST_POSTGRES) {
    throw new Error(`Chasqui needs PostgreSQL ${OLDEST_POSTGRES} or later, and this server runs ${major}.`);
  }
  if (encoding !== "UTF8") {
    throw new Error(
      `Chasqui needs a database encoded in UTF8, and this one uses ${encoding}. ` +
        "Make one with: CREATE DATABASE chasqui ENCODING 'UTF8' TEMPLATE template0",
    );
  }
  // A statement that has waited for a lock must see what its holder wrote. Set for the session, it would leak through a pooler.
  if (isolation !== "read committed") {
    throw new Error(
      `Chasqui needs transactions to be read committed by default, and here they are ${isolation}. ` +
        "As Chasqui's own role, run: ALTER ROLE CURRENT_USER SET default_transaction_isolation = 'read committed'",
    );
  }
}
