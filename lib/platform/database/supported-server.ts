export const OLDEST_POSTGRES = 15;

export interface ServerFacts {
  major: number;
  encoding: string;
}

export function assertSupportedServer({ major, encoding }: ServerFacts): void {
  if (major < OLDEST_POSTGRES) {
    throw new Error(`Chasqui needs PostgreSQL ${OLDEST_POSTGRES} or later, and this server runs ${major}.`);
  }
  if (encoding !== "UTF8") {
    throw new Error(
      `Chasqui needs a database encoded in UTF8, and this one uses ${encoding}. ` +
        "Make one with: CREATE DATABASE chasqui ENCODING 'UTF8' TEMPLATE template0",
    );
  }
}
