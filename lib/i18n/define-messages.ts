import { createTranslator } from "use-intl/core";
import type { Locale } from "./locales";

export interface MessageTree {
  [key: string]: string | MessageTree;
}

export type MessageValues = Record<string, string | number>;

/** Pairs ICU messages in both languages. The type checker refuses a message that either one lacks. */
export function defineMessages<Tree extends MessageTree>(messages: {
  en: Tree;
  es: NoInfer<Tree>;
}): Record<Locale, Tree> {
  return messages;
}

/** Translates a flat set of messages outside React. */
export function translatorFor<Key extends string>(
  messages: Record<Locale, Record<Key, string>>,
): (locale: Locale, key: Key, values?: MessageValues) => string {
  const create = (locale: Locale): ((key: string, values?: MessageValues) => string) =>
    createTranslator<Record<string, string>>({ locale, messages: messages[locale] });
  const translators = { en: create("en"), es: create("es") };
  return (locale, key, values) => translators[locale](key, values);
}
