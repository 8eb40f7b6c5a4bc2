import type { Contact } from "@/lib/contracts/access/contacts";
import type { Page, PageQuery } from "@/lib/contracts/common/pages";
import type { Context } from "@/lib/domain/context";
import { BY_ID, paginateRows } from "@/lib/domain/pagination";
import { getTenant } from "@/lib/domain/tenants/read";
import { presentContact } from "./stored";

export async function listContacts(context: Context, tenant_id: string, query: PageQuery): Promise<Page<Contact>> {
  await getTenant(context, tenant_id);
  const { contact } = context.services.db.prisma;
  return paginateRows(context, query, BY_ID, presentContact, (page, following) =>
    contact.findMany({ ...page, where: { ...following, tenant_id, removed: false } }),
  );
}
