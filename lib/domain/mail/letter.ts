import type { Locale } from "@/lib/i18n/locales";

/** A paragraph, a heading within the letter, a button, or a box about one thing. */
export type Block =
  { text: string } | { section: string } | { action: string; url: string } | { title: string; lines: string[] };

/** What a mail says, in plain text. The layout escapes it and adds the brand. */
export interface Letter {
  subject: string;
  heading: string;
  blocks: Block[];
  footer?: string;
}

/** What is sealed while a mail waits, since its links hold tokens. */
export interface Content {
  locale: Locale;
  letter: Letter;
  unsubscribe?: { pageUrl: string; oneClickUrl: string };
}
