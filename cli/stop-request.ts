export interface StopRequest {
  made: boolean;
  whenMade: Promise<void>;
}

/**
 * Notices a signal, or the death of a parent that holds a message channel to this process. Repeats are ignored:
 * under npm, one Ctrl-C arrives twice.
 */
export function watchForStop(): StopRequest {
  const request: StopRequest = { made: false, whenMade: Promise.resolve() };
  request.whenMade = new Promise((resolve) => {
    const make = (): void => {
      request.made = true;
      resolve();
    };
    for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, make);
    if (process.connected === false) make();
  });
  return request;
}
