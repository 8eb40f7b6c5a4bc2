import type { Socket } from "node:net";
import pg from "pg";
import { DatabaseClient, type ClientOptions } from "./client";

// A frozen database, or a network that drops packets, fails no query by itself. A fixed deadline would end the wait, but
// also every try of a statement that needs longer. So a connection that has gone quiet is first asked about, over another.

const QUIET_MS = 5000;
const INQUIRY_MS = 5000;
/** For a statement that the database keeps running. */
const LONGEST_STATEMENT_MS = 120_000;

/** A pooler hides which server process is whose, and may add to its name, so any slow statement of Chasqui's counts. */
const SLOW_STATEMENTS = `
  select from pg_stat_activity
  where datname = current_database() and starts_with(application_name, split_part(current_setting('application_name'), ' ', 1))
    and state = 'active' and wait_event_type is distinct from 'Client' and query_start < now() - interval '2 seconds'`;

/**
 * The same care from the server's side: it ends a transaction whose process has stopped sending or reading, and so frees
 * its locks. These last until the commit, so they pass through a pooler and reach no other user of the connection.
 */
export const END_IF_ABANDONED = `
  set_config('idle_in_transaction_session_timeout', '10s', true), set_config('tcp_user_timeout', '5s', true)`;

async function mayBeAtWork(options: ClientOptions): Promise<boolean> {
  const client = new DatabaseClient(options);
  const deadline = setTimeout(() => client.giveUp(), INQUIRY_MS);
  try {
    await client.connect();
    return (await client.query(SLOW_STATEMENTS)).rows.length > 0;
  } catch (error) {
    // A refusal, such as for too many connections, is a sign of life too.
    return error instanceof pg.DatabaseError;
  } finally {
    clearTimeout(deadline);
    await client.hangUp();
  }
}

function awaitsAnswer(client: pg.Client): boolean {
  return !(client as pg.Client & { readyForQuery: boolean }).readyForQuery;
}

/** Gives a function that watches a connection, and breaks it when the answer to a query is not going to come. */
export function createSilenceWatch(options: ClientOptions): (client: pg.Client) => void {
  const watched = new Set<pg.Client>();
  let inquiry: Promise<boolean> | undefined;

  /** The unused connections have most likely died with it, and each would take as long to find out. */
  function giveUpOn(silent: pg.Client): void {
    for (const client of watched) {
      if (client !== silent && (awaitsAnswer(client) || client.getTransactionStatus() !== "I")) continue;
      client.connection.stream.destroy(new Error("Connection terminated: the database did not answer in time"));
    }
  }

  return (client) => {
    const socket = client.connection.stream as Socket;
    let quiet = { bytesRead: -1, ms: 0 };

    async function onQuiet(): Promise<void> {
      if (socket.writableEnded) return void socket.destroy();
      if (!awaitsAnswer(client)) return;
      const { bytesRead } = socket;
      quiet = { bytesRead, ms: QUIET_MS + (bytesRead === quiet.bytesRead ? quiet.ms : 0) };
      const atWork = await (inquiry ??= mayBeAtWork(options).finally(() => (inquiry = undefined)));
      if (socket.destroyed || socket.bytesRead > bytesRead) return;
      if (atWork && quiet.ms < LONGEST_STATEMENT_MS) socket.setTimeout(QUIET_MS);
      else giveUpOn(client);
    }

    watched.add(client);
    socket.once("close", () => watched.delete(client));
    socket.setTimeout(QUIET_MS).on("timeout", () => void onQuiet());
  };
}
