import fc from "fast-check";
import { expect, test } from "vitest";
import { idsIn, unquoted } from "./search-text";

const TAIL = "01jabcdefghjkmnpqrstvwxyz0";

test("spaces and one pair of quotes around a text are dropped", () => {
  const pairs = fc.constantFrom(["", ""], ['"', '"'], ['"', '",'], ["'", "'"], ["`", "`"], ["“", "”"], ["« ", " »"]);
  const spaces = fc.constantFrom("", " ", "\t\n", "\u00a0");
  fc.assert(
    fc.property(fc.stringMatching(/^\w[\w /:ñ-]*\w$/), pairs, spaces, (text, [open, close], space) => {
      expect(unquoted(space + open + text + close + space)).toBe(text);
    }),
    { seed: 1 },
  );
});

test.each(['"total":10', '"name":"Ana"', "O'Brien", '""', '" "', '"open'])("%s is kept as it is", (text) => {
  expect(unquoted(text)).toBe(text);
});

test("ids are found once each, wherever they stand", () => {
  const line = `{"id":"evt_${TAIL}"} /deliveries?delivery=dlv_${TAIL}01&x atmpt_${TAIL}01_2 ep_short`;
  expect(idsIn(line)).toEqual([`evt_${TAIL}`, `dlv_${TAIL}01`]);
  expect(idsIn([..."0123456789"].map((digit) => `evt_${digit.repeat(26)}`).join())).toHaveLength(5);
});
