import { createTranslator } from "use-intl/core";
import type { MessageTree, MessageValues } from "@/lib/i18n/define-messages";
import type { Locale } from "@/lib/i18n/locales";
import { usePreferences } from "./browser/preferences";

type KeyOf<Tree> = {
  [Key in keyof Tree & string]: Tree[Key] extends string ? Key : `${Key}.${KeyOf<Tree[Key]>}`;
}[keyof Tree & string];

export type Translate<Tree> = (key: KeyOf<Tree>, values?: MessageValues) => string;

type AnyTranslate = (key: string, values?: MessageValues) => string;

/** Shared by all components, because a translator remembers the messages that it has parsed. */
const translators = new WeakMap<MessageTree, AnyTranslate>();

function translatorOf(locale: Locale, messages: MessageTree): AnyTranslate {
  const translator =
    translators.get(messages) ??
    createTranslator<Record<string, string>>({ locale, messages: messages as Record<string, string> });
  translators.set(messages, translator);
  return translator;
}

/** Translates one area's messages. There is no central catalogue: a page loads only the files that it uses. */
export function useMessages<Tree extends MessageTree>(messages: Record<Locale, Tree>): Translate<Tree> {
  const { locale } = usePreferences();
  return translatorOf(locale, messages[locale]);
}
