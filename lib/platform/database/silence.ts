import type { Socket } from "node:net";
import pg from "pg";
import { DatabaseClient, type ClientOptions } from "./client";

// A frozen database, or a network that drops packets, fails no query by itself. A fixed deadline would end the wait, but
// also every try of a statement that needs longer. So a connection that has gone quiet is first asked about, over another.

/** For a statement that the database keeps running. */
const LONGEST_STATEMENT_MS = 120_000;

/** A pooler hides which server process is whose, and may add to its name, so any slow statement of Chasqui's counts. */
const SLOW_STATEMENTS = `
  select from pg_stat_activity
  where datname = current_database() and starts_with(application_name, split_part(current_setting('application_name'), ' ', 1))
    and state = 'active' and wait_event_type is distinct from 'Client' and query_start < now() - $1 * interval '1 ms'`;

/**
 * The same care from the server's side: it ends a transaction whose process has stopped sending or reading, and so frees
 * its locks. These last until the commit, so they pass through a pooler and reach no other user of the connection.
 */
export const END_IF_ABANDONED = `
  set_config('idle_in_transaction_session_timeout', '10s', true), set_config('tcp_user_timeout', '5s', true)`;

async function mayBeAtWork(options: ClientOptions, silenceMs: number): Promise<boolean> {
  const client = new DatabaseClient(options);
  const deadline = setTimeout(() => client.giveUp(), silenceMs);
  try {
    await client.connect();
    return (await client.query(SLOW_STATEMENTS, [silenceMs * 0.4])).rows.length > 0;
  } catch (error) {
    // A refusal, such as for too many connections, is a sign of life too.
    return error instanceof pg.DatabaseError;
  } finally {
    clearTimeout(deadline);
    await client.hangUp();
  }
}

/** Gives a function that watches a connection, and breaks it when the answer to a query is not going to come. */
export function createSilenceWatch(options: ClientOptions, silenceMs: number): (client: pg.Client) => void {
  /** For each connection, whether it awaits an answer. */
  const watched = new Map<pg.Client, () => boolean>();
  let inquiry: Promise<boolean> | undefined;

  /** The unused connections have most likely died with it, and each would take as long to find out. */
  function giveUpOn(silent: pg.Client): void {
    for (const [client, awaitsAnswer] of watched) {
      if (client !== silent && (awaitsAnswer() || client.getTransactionStatus() !== "I")) continue;
      client.connection.stream.destroy(new Error("Connection terminated: the database did not answer in time"));
    }
  }

  return (client) => {
    const socket = client.connection.stream as Socket;
    let quiet = { bytesRead: -1, ms: 0 };
    // A client drains when all its queries are answered, so whatever it has written since is not.
    let bytesAnswered = socket.bytesWritten;
    client.on("drain", () => (bytesAnswered = socket.bytesWritten));
    const awaitsAnswer = (): boolean => socket.bytesWritten > bytesAnswered;

    async function onQuiet(): Promise<void> {
      if (socket.writableEnded) return void socket.destroy();
      if (!awaitsAnswer()) return;
      const { bytesRead } = socket;
      quiet = { bytesRead, ms: silenceMs + (bytesRead === quiet.bytesRead ? quiet.ms : 0) };
      const atWork = await (inquiry ??= mayBeAtWork(options, silenceMs).finally(() => (inquiry = undefined)));
      if (socket.destroyed || socket.bytesRead > bytesRead) return;
      if (atWork && quiet.ms < LONGEST_STATEMENT_MS) socket.setTimeout(silenceMs);
      else giveUpOn(client);
    }

    watched.set(client, awaitsAnswer);
    socket.once("close", () => watched.delete(client));
    socket.setTimeout(silenceMs).on("timeout", () => void onQuiet());
  };
}
