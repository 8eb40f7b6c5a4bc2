import { Socket } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectToAny } from "./connect-to-any";

const loopbacks = (count: number) => Array.from({ length: count }, (_, index) => `127.0.0.${index + 1}`);
const failWith = (code: string) => Promise.reject(Object.assign(new Error(code), { code }));
const hang = () => new Promise<never>(() => undefined);

/** Nothing is really dialled: no listener on loopback can be made to ignore a connection. */
function race(known: string[], answer: (address: string) => Promise<Socket>, late: Promise<string[]> | null = null) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const dials = new Map<string, AbortSignal>();
  const dialling = new AbortController();
  const result = connectToAny({ known, late }, 80, dialling.signal, (address, _port, signal) => {
    dials.set(address, signal);
    return answer(address);
  });
  const open = () => [...dials].filter(([, signal]) => !signal.aborted).map(([address]) => address);
  return { result, dials, open, dialling };
}

test("silent addresses give way to the next, eight at a time, and only the winner stays open", async () => {
  const socket = new Socket();
  const { result, open, dialling } = race(loopbacks(12), (each) =>
    each === "127.0.0.12" ? Promise.resolve(socket) : hang(),
  );
  await vi.advanceTimersByTimeAsync(2600);
  expect(open()).toEqual(loopbacks(11).slice(3));
  await vi.runAllTimersAsync();
  expect(await result).toBe(socket);
  expect(open()).toEqual(["127.0.0.12"]);
  dialling.abort();
  expect(open()).toEqual([]);
});

test("a late address is tried beside one that hangs", async () => {
  let answer: (addresses: string[]) => void = () => undefined;
  const { open } = race(["127.0.0.1"], hang, new Promise((resolve) => (answer = resolve)));
  await vi.runAllTimersAsync();
  answer(["::1"]);
  await vi.runAllTimersAsync();
  expect(open()).toEqual(["127.0.0.1", "::1"]);
});

test("the families take turns, and a list of hundreds is not tried to its end", async () => {
  const { result, dials } = race([...loopbacks(200), "::1"], () => failWith("ECONNREFUSED"));
  await expect(result).rejects.toThrow("ECONNREFUSED");
  expect([...dials.keys()]).toEqual(["127.0.0.1", "::1", ...loopbacks(63).slice(1)]);
});

test.each([
  [["ECONNREFUSED", "EMFILE"], "EMFILE"],
  [["ENETUNREACH", "ECONNREFUSED"], "ECONNREFUSED"],
  [["ENETUNREACH", "EADDRNOTAVAIL"], "ENETUNREACH"],
])("the failures %j are reported as %s", async (codes, reported) => {
  const left = [...codes];
  await expect(race(loopbacks(2), () => failWith(left.shift()!)).result).rejects.toThrow(reported);
});
