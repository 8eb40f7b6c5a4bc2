import { expect, onTestFinished, test, vi } from "vitest";
import { restartDelay, supervise } from "./supervise";

function fakeProcesses() {
  const log = vi.spyOn(console, "error").mockImplementation(() => undefined);
  onTestFinished(() => log.mockRestore());
  const started: { stop(): void }[] = [];
  const start = vi.fn(async () => {
    let stop = () => {};
    const exited = new Promise<void>((resolve) => (stop = resolve));
    started.push({ stop });
    return { exited, stop };
  });
  return { start, started, log };
}

test("the delay doubles up to 30 seconds", () => {
  expect([1, 2, 3, 8, 5000].map(restartDelay)).toEqual([250, 500, 1000, 30_000, 30_000]);
});

test("a crashed process is started again, also when a restart fails", async () => {
  const { start, started, log } = fakeProcesses();
  const supervisor = await supervise("worker", start);
  start.mockRejectedValueOnce(new Error("no database"));
  started[0]?.stop();
  await expect.poll(() => started.length, { timeout: 20_000 }).toBe(2);
  await supervisor.stop();
  expect(log.mock.calls.join()).toMatch(/in 250 ms.*no database.*in 500 ms/);
});

test("stopping during the back-off starts nothing", async () => {
  const { start, started, log } = fakeProcesses();
  const supervisor = await supervise("worker", start);
  const backingOff = new Promise((resolve) => log.mockImplementation(resolve));
  started[0]?.stop();
  await backingOff;
  await supervisor.stop();
  expect(start).toHaveBeenCalledOnce();
});

test("a requested restart is no crash", async () => {
  const { start, started, log } = fakeProcesses();
  const supervisor = await supervise("worker", start);
  supervisor.restart();
  await expect.poll(() => started.length).toBe(2);
  await supervisor.stop();
  expect(log).not.toHaveBeenCalled();
});
