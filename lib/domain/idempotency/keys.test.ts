import { expect, test } from "vitest";
import { PUBLISH_OPERATIONS, SEALED_OPERATIONS, UID_OPERATION } from "./keys";

const OF_EVENTS = [...Object.values(PUBLISH_OPERATIONS), UID_OPERATION];

test("a version that goes by an operation's spelling sorts the keys in the same way", () => {
  expect([...OF_EVENTS, ...SEALED_OPERATIONS].filter((name) => name.startsWith("publish"))).toEqual(OF_EVENTS);
});
