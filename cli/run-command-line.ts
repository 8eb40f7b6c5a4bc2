import type { Command } from "commander";
import { messageOf } from "./message-of";

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

/** Runs the chosen command to its end and exits, whatever timers or sockets a library still holds. */
export async function runCommandLine(program: Command): Promise<never> {
  const streams = [process.stdout, process.stderr];
  // A closed terminal or pipe must not cut a drain short.
  for (const stream of streams) stream.on("error", () => undefined);
  try {
    await program.parseAsync();
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
  await Promise.all(streams.map(flush));
  process.exit();
}
