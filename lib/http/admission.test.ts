import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Gate, type Ticket } from "./admission";

const MIB = 1024 * 1024;
const CAPACITY = { requests: 5, bytes: 3 * MIB, heavyBytes: 2 * MIB };

function stopClock() {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
}

function startUpload(gate: Gate) {
  const upload = { ticket: gate.admit(MIB), refuse: vi.fn() };
  upload.ticket.startUpload(upload.refuse);
  return upload;
}

test("a gate is never over its capacity, and is empty once every ticket is released", () => {
  stopClock();
  const step = fc.tuple(fc.constantFrom("admit", "upload", "hold", "release", "wait"), fc.nat(), fc.nat(2 * MIB));
  fc.assert(
    fc.property(fc.array(step, { minLength: 40 }), (steps) => {
      const gate = new Gate(CAPACITY);
      const tickets: Ticket[] = [];
      for (const [action, index, size] of steps) {
        const ticket = tickets[index % tickets.length];
        try {
          if (action === "admit") tickets.push(gate.admit(size));
          if (action === "upload") tickets.push(startUpload(gate).ticket);
          if (action === "hold") ticket?.hold(size);
          if (action === "release") ticket?.release();
          if (action === "wait") vi.advanceTimersByTime(1500);
        } catch (error) {
          expect(error).toMatchObject({ code: "overloaded" });
        }
        expect(gate.requests).toBeLessThanOrEqual(CAPACITY.requests);
        expect(gate.bytes).toBeLessThanOrEqual(CAPACITY.bytes);
      }
      for (const ticket of tickets) ticket.release();
      expect([gate.requests, gate.bytes, gate.uploads.size]).toEqual([0, 0, 0]);
    }),
    { seed: 1 },
  );
});

test("when places run out, uploads that stall or drip lose theirs, and one that keeps up does not", () => {
  stopClock();
  const gate = new Gate({ ...CAPACITY, requests: 3 });
  const [stalled, dripping, steady] = [startUpload(gate), startUpload(gate), startUpload(gate)];
  stalled.ticket.noteProgress(30 * MIB);
  expect(() => gate.admit(0)).toThrow("overloaded");
  for (let second = 0; second < 3; second += 1) {
    vi.advanceTimersByTime(1000);
    dripping.ticket.noteProgress(1000);
    steady.ticket.noteProgress(MIB);
  }
  expect(stalled.refuse).not.toHaveBeenCalled();
  gate.admit(0);
  expect([stalled, dripping, steady].map(({ refuse }) => refuse.mock.calls.length)).toEqual([1, 1, 0]);
});
