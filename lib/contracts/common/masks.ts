/** Stands for a header's value, or for a secret that a response echoes. */
export const MASK = "[masked]";

/** Unlike brackets, asterisks are legal anywhere in a URL, so a client that parses strictly still reads a masked one. */
export const URL_MASK = "***";
