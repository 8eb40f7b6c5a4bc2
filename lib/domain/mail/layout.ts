import { colord, extend } from "colord";
import a11y from "colord/plugins/a11y";
import escapeHtml from "escape-html";
import type { SendMailOptions } from "nodemailer";
import { translatorFor } from "@/lib/i18n/define-messages";
import { mailMessages } from "@/lib/i18n/messages/mail";
import type { Brand } from "./brand";
import type { Block, Content } from "./letter";

extend([a11y]);

// Mail programs drop style sheets and variables, so every style is inline. The colours are the pages' light ones.
const COLORS = { accent: "#3d45c4", ink: "#1c1b1a", muted: "#64615c", line: "#e8e6e2", canvas: "#f7f6f4" };
const FONT = "font-family:-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif";
const WRAP = "overflow-wrap:anywhere;word-break:break-word";
const LOGO_ID = "logo@brand";

const translate = translatorFor(mailMessages);

function tag(name: string, style: string, text: string): string {
  return `<${name} style="${style}">${escapeHtml(text)}</${name}>`;
}

function link(url: string, style: string, text: string): string {
  return `<a href="${escapeHtml(url)}" style="${style}">${escapeHtml(text)}</a>`;
}

function blockAsHtml(block: Block, accent: string): string {
  if ("text" in block) return tag("p", "margin:16px 0 0", block.text);
  if ("section" in block) return tag("h2", "margin:32px 0 0;font-size:17px;line-height:1.3", block.section);
  if ("action" in block) {
    const ink = colord(accent).isReadable("#ffffff") ? "#ffffff" : "#000000";
    const style = `display:inline-block;padding:10px 18px;border-radius:6px;background:${accent};color:${ink};font-weight:600;text-decoration:none`;
    return `<p style="margin:20px 0 0">${link(block.url, style, block.action)}</p>`;
  }
  const title = tag(
    "div",
    "font-family:ui-monospace,Menlo,Consolas,monospace;font-size:13px;font-weight:600",
    block.title,
  );
  const lines = block.lines.map((line, index) =>
    tag("div", index === 0 ? "margin:6px 0" : `font-size:13px;color:${COLORS.muted}`, line),
  );
  return `<div style="margin-top:16px;padding:12px 14px;border-radius:6px;background:${COLORS.canvas}">${title}${lines.join("")}</div>`;
}

function asHtml({ locale, letter, unsubscribe }: Content, { name, color }: Brand, hasLogo: boolean): string {
  const accent = color ?? COLORS.accent;
  const logo = `<img src="cid:${LOGO_ID}" alt="" height="28" style="height:28px;margin-right:10px;vertical-align:middle">`;
  const leave = unsubscribe && link(unsubscribe.pageUrl, "color:inherit", translate(locale, "unsubscribe"));
  return `<!doctype html>
<html lang="${locale}">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escapeHtml(letter.subject)}</title></head>
<body style="margin:0;padding:24px 12px;background:${COLORS.canvas}">
<div role="main" style="max-width:600px;margin:0 auto;${FONT};font-size:15px;line-height:1.5;color:${COLORS.ink};${WRAP}">
<div style="padding:24px;background:#ffffff;border:1px solid ${COLORS.line};border-top:4px solid ${accent};border-radius:8px">
<div>${hasLogo ? logo : ""}${tag("span", "font-weight:600;vertical-align:middle", name)}</div>
${tag("h1", "margin:20px 0 0;font-size:20px;line-height:1.3", letter.heading)}
${letter.blocks.map((block) => blockAsHtml(block, accent)).join("\n")}
</div>
<p style="margin:16px 24px;font-size:13px;color:${COLORS.muted}">${escapeHtml(letter.footer ?? "")} ${leave ?? ""}</p>
</div>
</body>
</html>`;
}

function blockAsText(block: Block): string {
  if ("text" in block) return block.text;
  if ("section" in block) return block.section;
  if ("action" in block) return `${block.action}:\n${block.url}`;
  return [block.title, ...block.lines].join("\n  ");
}

function asText({ locale, letter, unsubscribe }: Content, { name }: Brand): string {
  const leave = unsubscribe && `${translate(locale, "unsubscribe")}: ${unsubscribe.pageUrl}`;
  const signature = ["-- ", name, letter.footer, leave].filter(Boolean).join("\n");
  return `${[letter.heading, ...letter.blocks.map(blockAsText), signature].join("\n\n")}\n`;
}

/** The subject and the body of a mail. The logo goes inside it, so opening it asks no host for anything. */
export function layOut(
  content: Content,
  brand: Brand,
): Pick<SendMailOptions, "subject" | "text" | "html" | "attachments"> {
  // Most mail programs would show an SVG as a broken image.
  const [, format, base64] = /^data:image\/(png|jpeg|webp);base64,(.*)$/.exec(brand.logo ?? "") ?? [];
  return {
    subject: content.letter.subject,
    text: asText(content, brand),
    html: asHtml(content, brand, base64 !== undefined),
    attachments: base64 ? [{ cid: LOGO_ID, filename: `logo.${format}`, content: Buffer.from(base64, "base64") }] : [],
  };
}
