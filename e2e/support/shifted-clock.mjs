// For `node --import`: puts the process's time of day out by CLOCK_SHIFT_MS. Each SIGUSR2 steps it to the opposite error.
let shiftMs = Number(process.env.CLOCK_SHIFT_MS);
const trueNow = Date.now;
const now = () => trueNow() + shiftMs;

Date.now = now;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
});

process.on("SIGUSR2", () => {
  shiftMs = -shiftMs;
  console.log(JSON.stringify({ msg: "The clock stepped" }));
});
