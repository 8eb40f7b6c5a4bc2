import fc from "fast-check";
import { expect, test } from "vitest";
import { readVariables } from "./settings";

const read = (CHASQUI_SMTP_URL: string, CHASQUI_MAIL_FROM = "hooks@example.com") =>
  readVariables({ CHASQUI_SMTP_URL, CHASQUI_MAIL_FROM });

test.each([
  ["smtp://mail.example.com", { host: "mail.example.com", port: 587, secure: false, requireTLS: false }],
  ["smtps://u:p@mail.example.com/", { port: 465, secure: true }],
  ["smtp://u:p@mail.example.com:25", { port: 25, requireTLS: true }],
  ["smtp://u:p@[::1]:2525", { host: "::1", requireTLS: false }],
  ["smtp://u:p@127.0.0.1.example.com", { requireTLS: true }],
  ["smtp://u:p@relay?ignoreTLS=true&name=hooks.example.com", { requireTLS: false, name: "hooks.example.com" }],
  ["smtp://me@example.com:p@ss@relay", { host: "relay", auth: { user: "me@example.com", pass: "p@ss" } }],
])("%s is read", (url, server) => {
  expect(read(url).CHASQUI_SMTP_URL).toMatchObject(server);
});

test("any password survives percent-encoding", () => {
  const survives = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (pass) => {
    expect(read(`smtp://u:${encodeURIComponent(pass)}@relay`).CHASQUI_SMTP_URL?.auth?.pass).toBe(pass);
  });
  fc.assert(survives, { seed: 1 });
});

test.each([
  "relay:25",
  "https://u:hidden@relay",
  "smtp://u:12/hidden@relay",
  "smtp://u:12#hidden@relay",
  "smtp://u:12?hidden@relay",
  "smtp://u:hidden%@relay",
  "smtp://hidden@relay",
  "smtp://u:hidden@relay?tls.rejectUnauthorized=false",
  "smtp://u:hidden@relay?requireTLS=true&ignoreTLS=true",
])("%s is refused without being quoted", (url) => {
  expect(() => read(url)).toThrow(/^CHASQUI_SMTP_URL (?!.*hidden)/);
});

test("the sender is one address, with or without a name, and each setting needs the other", () => {
  expect(read("smtp://relay", '"Peña, S.A." <a@example.com>').CHASQUI_MAIL_FROM).toEqual({
    name: "Peña, S.A.",
    address: "a@example.com",
  });
  for (const from of ["Acme", "a@example.com, b@example.com", "A\nBcc: b <a@example.com>"]) {
    expect(() => read("smtp://relay", from)).toThrow("CHASQUI_MAIL_FROM must be one address");
  }
  expect(() => read("smtp://relay", "")).toThrow("needs CHASQUI_MAIL_FROM");
  expect(() => read("")).toThrow("needs CHASQUI_SMTP_URL");
});
