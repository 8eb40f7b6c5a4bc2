import type { Transaction } from "./connect";
import { Prisma } from "./generated/client";

export type Sql = Prisma.Sql;
export const { sql, raw } = Prisma;

/** The database's clock, at the precision that times are stored in: rounding could put "now" in the future. */
export const NOW = "date_trunc('milliseconds', clock_timestamp())";

/** Runs SQL text with numbered parameters, for statements that are put together from the queue's fragments. */
export function run<Row>(tx: Transaction, text: string, ...values: unknown[]): Promise<Row[]> {
  return tx.$queryRawUnsafe<Row[]>(text, ...values);
}

/** For a statement that always returns one row. */
export function onlyRow<Row>([row]: Row[]): Row {
  if (row === undefined) throw new Error("A statement returned no row");
  return row;
}

/** Joins conditions with AND, leaving out those of filters that were not given. */
export function allOf(conditions: (Sql | undefined | null | false | "" | 0)[]): Sql {
  const given = conditions.filter((condition) => condition instanceof Prisma.Sql);
  return given.length === 0 ? sql`true` : Prisma.join(given, " and ");
}

export function anyOf(conditions: Sql[]): Sql {
  return conditions.length === 0 ? sql`false` : sql`(${Prisma.join(conditions, " or ")})`;
}

/** One value is compared plainly, since only then does an index on the column and the id give its rows in order. */
export function isOneOf(column: string, values: readonly unknown[]): Sql {
  return values.length === 1 ? sql`${raw(column)} = ${values[0]}` : sql`${raw(column)} = any(${values})`;
}

export async function databaseNow(tx: Transaction): Promise<Date> {
  const [{ now }] = await tx.$queryRaw<[{ now: Date }]>`select ${raw(NOW)} as now`;
  return now;
}

/** Holds back other transactions that ask for the same name until this one ends. */
export async function takeTurn(tx: Transaction, ...name: string[]): Promise<void> {
  await tx.$executeRaw`select pg_advisory_xact_lock(hashtextextended(${JSON.stringify(["chasqui", ...name])}, 0))`;
}
