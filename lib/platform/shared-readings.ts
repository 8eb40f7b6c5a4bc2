type Read<Value> = () => Promise<Value>;

/**
 * Lets callers share a costly reading: those that ask while it is under way, and for `keepMs` after it, which may depend on
 * what it cost. One that fails is not kept. Readings of different things need different keys.
 */
export function sharedReadings<Value>(
  keepMs: (costMs: number, value: Value) => number,
): (read: Read<Value>, key?: string) => Promise<Value> {
  const readings = new Map<string, Promise<Value>>();

  function start(read: Read<Value>, key: string): Promise<Value> {
    const startedAt = performance.now();
    const forget = (): void => void readings.delete(key);
    const reading = read();
    readings.set(key, reading);
    reading.then((value) => {
      const ms = keepMs(performance.now() - startedAt, value);
      if (ms > 0) setTimeout(forget, ms).unref();
      else forget();
    }, forget);
    return reading;
  }

  return (read, key = "") => readings.get(key) ?? start(read, key);
}
