import PostalMime, { type Email } from "postal-mime";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";
import { buffer } from "node:stream/consumers";
import { listenOnFreePort } from "@/cli/listen-on";

export interface ReceivedMail extends Email {
  recipient: string;
}

export interface Inbox {
  port: number;
  /** Oldest first. */
  mails: ReceivedMail[];
  close(): Promise<void>;
}

/** A mail server on loopback that keeps what it gets, and passes nothing on. */
export async function startInbox(options: SMTPServerOptions = {}): Promise<Inbox> {
  const mails: ReceivedMail[] = [];
  const smtp = new SMTPServer({
    disabledCommands: ["STARTTLS", "AUTH"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData(stream, { envelope }, done): void {
      const recipient = envelope.rcptTo.map(({ address }) => address).join(", ");
      buffer(stream)
        .then((raw) => PostalMime.parse(raw, { attachmentEncoding: "base64" }))
        .then((mail) => mails.push({ ...mail, recipient }))
        .then(() => done(), done);
    },
    ...options,
  });
  // A client that hangs up is no fault of the server's.
  smtp.on("error", () => undefined);
  const port = await listenOnFreePort(smtp.server);
  return { port, mails, close: () => new Promise((resolve) => smtp.close(resolve)) };
}
