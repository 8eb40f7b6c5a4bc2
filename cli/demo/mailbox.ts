import { createServer } from "node:http";
import escapeHtml from "escape-html";
import { listenOnFreePort } from "@/cli/listen-on";
import { startInbox, type ReceivedMail } from "./inbox";

export interface Mailbox {
  smtpUrl: string;
  /** Where a browser reads the mail. */
  pageUrl: string;
  close(): Promise<void>;
}

function listPage(mails: ReceivedMail[]): string {
  const items = mails.map(
    ({ subject = "", recipient }, index) =>
      `<li style="margin:12px 0"><a href="/${index}">${escapeHtml(subject)}</a><br>${escapeHtml(recipient)}</li>`,
  );
  return `<!doctype html><html lang="en"><title>The demo's mail</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main style="max-width:600px;margin:32px auto;padding:0 16px;font:15px/1.5 system-ui,sans-serif">
<h1>The demo's mail</h1><p>Everything that the demo has sent, newest first. Reload for more.</p>
<ol reversed>${items.reverse().join("")}</ol></main>`;
}

/** As a mail program would show it, with its logo in place. */
function mailPage({ html = "", attachments: [logo] }: ReceivedMail): string {
  if (typeof logo?.content !== "string") return html;
  return html.replace(/src="cid:[^"]*"/, `src="data:${logo.mimeType};base64,${logo.content}"`);
}

/** The demo's mail server, and a page on loopback that shows what it got. */
export async function startMailbox(): Promise<Mailbox> {
  const inbox = await startInbox();
  const pages = createServer((request, response) => {
    const mail = request.url === "/" ? undefined : inbox.mails[Number(request.url?.slice(1))];
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
    response.end(mail ? mailPage(mail) : listPage(inbox.mails));
  });
  return {
    smtpUrl: `smtp://127.0.0.1:${inbox.port}`,
    pageUrl: `http://127.0.0.1:${await listenOnFreePort(pages)}`,
    close(): Promise<void> {
      pages.close().closeAllConnections();
      return inbox.close();
    },
  };
}
