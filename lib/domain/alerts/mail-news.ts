import { ALERT_TYPES, type AlertType } from "@/lib/contracts/history/alerts";
import { recipientsOf } from "@/lib/domain/contacts/recipients";
import { queueMail, type NewMail } from "@/lib/domain/mail/queue";
import type { Transaction } from "@/lib/platform/database/connect";
import { Prisma } from "@/lib/platform/database/generated/client";
import { raw, sql, type Sql } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { HAS_MAILER } from "@/lib/queue/pending/losses";
import { assignBlame } from "./blame";
import { tenantMustWait, windTenantClocks } from "./clocks";
import { describeNews } from "./describe";
import { topicsOf } from "./news";
import { newsLetter, type NewsReport } from "./news-letter";
import { MAIL } from "./outlet";
import type { News } from "./topic";

const TENANTS_PER_ROUND = 200;
const LISTED_PER_TYPE = 10;
const TOPICS = topicsOf(MAIL);

const RECIPIENTS = sql`(select tenant_id, email from chasqui.contact where status = 'confirmed')`;

export const ANYONE_GETS_MAIL = sql`(${raw(HAS_MAILER)} and exists (select from ${RECIPIENTS} recipient))`;

/** Of the endpoint of the row `state`. */
export const ENDPOINT_HAS_RECIPIENTS = sql`
  exists (select from ${RECIPIENTS} recipient
    where tenant_id = (select tenant_id from chasqui.endpoint where id = state.endpoint_id))`;

type TenantNews = News & { tenant_id: string };

function dueNews(type: AlertType): Sql {
  return sql`
    select due.*, e.tenant_id from (${TOPICS[type].due}) due join chasqui.endpoint e on e.id = due.endpoint_id
    where not ${tenantMustWait(type, sql`e.tenant_id`)}`;
}

/**
 * A tenant whose contacts all have mail waiting is passed over. So while the mail server is down news adds up, and what
 * follows is one mail with the state of things rather than a pile of stale ones.
 */
async function tenantsToTell(tx: Transaction): Promise<string[]> {
  const withNews = ALERT_TYPES.map((type) => sql`select tenant_id from (${dueNews(type)}) news`);
  const rows = await tx.$queryRaw<{ tenant_id: string }[]>`
    select tenant_id from (${Prisma.join(withNews, " union ")}) tenant
    where exists (
      select from ${RECIPIENTS} r
      where r.tenant_id = tenant.tenant_id
        and not exists (select from chasqui.mail where tenant_id = r.tenant_id and recipient = r.email and topic is null))
    limit ${TENANTS_PER_ROUND}`;
  return rows.map(({ tenant_id }) => tenant_id);
}

/** By tenant, all its news of one type, which is marked as told. */
async function takeNews(tx: Transaction, type: AlertType, tenantIds: string[]): Promise<Map<string, News[]>> {
  const rows = await tx.$queryRaw<TenantNews[]>`
    select * from (${dueNews(type)}) news where tenant_id = any(${tenantIds}) order by since, endpoint_id`;
  const byTenant = new Map<string, News[]>();
  for (const row of rows) {
    const news = byTenant.get(row.tenant_id) ?? [];
    news.push(row);
    byTenant.set(row.tenant_id, news);
  }
  await TOPICS[type].markAnnounced(
    tx,
    rows.map(({ endpoint_id }) => endpoint_id),
  );
  await windTenantClocks(tx, type, [...byTenant.keys()]);
  return byTenant;
}

/** Queues one mail for each contact of the tenants that have news. Says whether more tenants may be waiting. */
export async function mailNews(tx: Transaction, services: Services): Promise<boolean> {
  await assignBlame(tx);
  const tenantIds = await tenantsToTell(tx);
  if (tenantIds.length === 0) return false;
  const taken = new Map<AlertType, Map<string, News[]>>();
  for (const type of ALERT_TYPES) taken.set(type, await takeNews(tx, type, tenantIds));
  const recipients = await recipientsOf(tx, services, tenantIds);

  for (const locale of new Set(recipients.map((recipient) => recipient.locale))) {
    const reports: (NewsReport & { tenantId: string })[] = [];
    for (const [type, byTenant] of taken) {
      if (byTenant.size === 0) continue;
      const shown = [...byTenant.values()].flatMap((news) => news.slice(0, LISTED_PER_TYPE));
      const described = await describeNews(tx, services.settings.publicUrl, shown, locale);
      for (const [tenantId, news] of byTenant) {
        const listed = described.filter(({ tenant_id }) => tenant_id === tenantId);
        const lost = news.reduce((sum, item) => sum + (item.lost ?? 0), 0);
        reports.push({ tenantId, type, listed, endpoints: news.length, lost });
      }
    }
    const mails = recipients
      .filter((recipient) => recipient.locale === locale)
      .flatMap(({ tenant_id, email, unsubscribe_url, one_click_url }): NewMail[] => {
        const letter = newsLetter(
          locale,
          reports.filter(({ tenantId }) => tenantId === tenant_id),
        );
        const unsubscribe = { pageUrl: unsubscribe_url, oneClickUrl: one_click_url };
        return letter ? [{ to: email, tenantId: tenant_id, locale, letter, unsubscribe }] : [];
      });
    await queueMail(tx, services, ...mails);
  }
  return tenantIds.length === TENANTS_PER_ROUND;
}
