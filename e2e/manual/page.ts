import { readFileSync } from "node:fs";
import { marked, type MarkedToken } from "marked";

/** Every token of a Markdown file, nested ones included, in reading order. */
export function tokensOf(path: string): MarkedToken[] {
  const tokens: MarkedToken[] = [];
  marked.walkTokens(marked.lexer(readFileSync(path, "utf8")), (token) => void tokens.push(token as MarkedToken));
  return tokens;
}

export function codeBlocksOf(path: string, language: string): string[] {
  return tokensOf(path).flatMap((token) => (token.type === "code" && token.lang === language ? [token.text] : []));
}

/** The rows of the table that has this column, each by its columns' names and without backticks. */
export function tableOf(path: string, column: string): Record<string, string>[] {
  const table = tokensOf(path)
    .filter((token) => token.type === "table")
    .find(({ header }) => header.some(({ text }) => text === column));
  if (!table) throw new Error(`${path} has no table with the column ${column}`);
  return table.rows.map((row) =>
    Object.fromEntries(row.map(({ text }, place) => [table.header[place]!.text, text.replaceAll("`", "")])),
  );
}
