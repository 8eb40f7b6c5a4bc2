import { IncomingMessage } from "node:http";

/**
 * Next listens for the server's `upgrade` event, and Node then hands it every request that offers one, such as the
 * `Upgrade: h2c` of Java's client. Next answers only its hot reloading. Node decides by `upgrade`, so with this class
 * every other offer is ignored, as HTTP allows, and the request is answered as usual.
 */
export class RequestThatIgnoresUpgrades extends IncomingMessage {
  declare private offersUpgrade: boolean | null;

  get upgrade(): boolean {
    return this.offersUpgrade === true && (this.method === "CONNECT" || isHotReload(this));
  }

  set upgrade(offered: boolean | null) {
    this.offersUpgrade = offered;
  }
}

function isHotReload({ url = "", headers }: IncomingMessage): boolean {
  return process.env.NODE_ENV === "development" && url.startsWith("/_next/") && headers.upgrade === "websocket";
}
