/** Adds a clean-up. */
export type Defer = (cleanUp: () => unknown) => void;

/** Runs what `work` has deferred, last to first, however it ends. For scripts: tests have `onTestFinished`. */
export async function withCleanUps<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await work((cleanUp) => cleanUps.push(cleanUp));
  } finally {
    for (let cleanUp = cleanUps.pop(); cleanUp; cleanUp = cleanUps.pop()) await cleanUp();
  }
}
