import { once } from "node:events";
import { createServer, type AddressInfo, type Server } from "node:net";

/** Deep enough for a burst of publishers that all connect at once. The system may cap it lower. */
const BACKLOG = 4096;

/** `portSetting` is what the user changes to get another port. Gives the port, which for 0 is a free one. */
export async function listenOn(server: Server, host: string, port: number, portSetting: string): Promise<number> {
  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch((cause: NodeJS.ErrnoException) => {
    const explanations: Record<string, string> = {
      EADDRINUSE: `Port ${port} on ${host} is already in use. Stop what uses it, or choose another with ${portSetting}.`,
      EACCES: `This user may not listen on port ${port}. Choose another with ${portSetting}.`,
    };
    throw new Error(explanations[cause.code ?? ""] ?? `Cannot listen on HOST ${host}: ${cause.message}`, { cause });
  });
  return (server.address() as AddressInfo).port;
}

export function listenOnFreePort(server: Server, host = "127.0.0.1"): Promise<number> {
  return listenOn(server, host, 0, "PORT");
}

export async function assertPortIsFree(host: string, port: number): Promise<void> {
  const probe = createServer((socket) => socket.destroy());
  await listenOn(probe, host, port, "PORT");
  await once(probe.close(), "close");
}
