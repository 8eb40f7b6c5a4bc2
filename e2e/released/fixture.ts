import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { withClient } from "@/lib/platform/database/with-client";
import { timeInId } from "@/lib/platform/ids";
import { projectRoot } from "@/lib/platform/project-root.mjs";
import { APPLICATION_ROLE, DUMP_FILE, FIXTURES, RECORDING_FILE, type Recording } from "./recording";

export const RELEASES = readdirSync(join(projectRoot, FIXTURES));

/** As PostgreSQL writes one, or as JSON does. */
const TIME = /\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d(?::\d\d)?)/g;
/** An id's prefix and the ten digits of its time, if the rest of an id follows. */
const ID_TIME = /[a-z]_[\da-z]{10}(?=[\da-z]{16})/g;
const ID_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";

function moveTimes(text: string, byMs: number): string {
  return text
    .replaceAll(TIME, (time) => new Date(Date.parse(time) + byMs).toISOString())
    .replaceAll(ID_TIME, (start) => {
      const digits = [...(timeInId(start) + byMs).toString(32).padStart(10, "0")];
      return start.slice(0, 2) + digits.map((digit) => ID_DIGITS[parseInt(digit, 32)]).join("");
    });
}

/** What `moveTimes` cannot mend in the text. In a real upgrade, every stored transaction id is of the cluster's past. */
function finishMove(byMs: number): string {
  return `
    update chasqui.statistic set started_at = date_bin(seconds * interval '1 second', started_at, 'epoch');
    update chasqui.pace set sent_until = sent_until + ${byMs / 1000};
    update chasqui.outbox set xid = pg_current_xact_id()::text::bigint;
    update chasqui.wake set xid = pg_current_xact_id()::text::bigint`;
}

const CREATE_ROLE = `do $$ begin create role ${APPLICATION_ROLE}; exception when duplicate_object then null; end $$`;

/**
 * Fills an empty database as the release left its own, and gives its recording. Both are moved so that the release
 * stopped just now, and so that its endpoints lead to `receiverUrl`. No lifetime has then run out, whatever the date.
 */
export async function loadFixture(release: string, databaseUrl: string, receiverUrl: string): Promise<Recording> {
  const read = (file: string): Promise<Buffer> => readFile(join(projectRoot, FIXTURES, release, file));
  const text = (await read(RECORDING_FILE)).toString();
  const original: Recording = JSON.parse(text);
  const byMs = Date.now() - Date.parse(original.recordedAt);
  const move = (from: string): string =>
    moveTimes(from, byMs).replaceAll(new URL(original.receiverUrl).host, new URL(receiverUrl).host);

  const dump = move(gunzipSync(await read(DUMP_FILE)).toString());
  await withClient(databaseUrl, (client) => client.query([CREATE_ROLE, dump, finishMove(byMs)].join(";\n")));

  const moved: Recording = JSON.parse(move(text));
  // This call and its answer are stored encrypted, so the move did not reach them.
  return { ...moved, calls: { ...moved.calls, createEndpoint: original.calls.createEndpoint } };
}
