import { PrismaPg } from "@prisma/adapter-pg";
import { ColumnTypeEnum, type SqlResultSet } from "@prisma/driver-adapter-utils";
import pg from "pg";

const OID = { char: 18, nameArray: 1003, textArray: 1009, uuid: 2950 };

/**
 * The schema engine reads two catalogue types that Prisma's adapter refuses, so they pass through it as others.
 * No type that the adapter knows becomes a Character: "char" travels as uuid, which the catalogue never uses.
 */
const STAND_INS = new Map([
  [OID.char, OID.uuid],
  [OID.nameArray, OID.textArray],
]);

export function cataloguePool(url: string): pg.Pool {
  return new pg.Pool({ connectionString: url }).on("connect", (client) => {
    client.connection.prependListener("rowDescription", ({ fields }: { fields: pg.FieldDef[] }) => {
      for (const field of fields) field.dataTypeID = STAND_INS.get(field.dataTypeID) ?? field.dataTypeID;
    });
  });
}

export class CatalogueAdapter extends PrismaPg {
  override async connect(): ReturnType<PrismaPg["connect"]> {
    const adapter = await super.connect();
    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (query): Promise<SqlResultSet> => {
      const { columnTypes, ...result } = await queryRaw(query);
      const { Uuid, Character } = ColumnTypeEnum;
      return { ...result, columnTypes: columnTypes.map((type) => (type === Uuid ? Character : type)) };
    };
    return adapter;
  }
}
