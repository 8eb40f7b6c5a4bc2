import { execFileSync } from "node:child_process";
import { messageOf } from "@/cli/message-of";
import { locateProgram } from "@/cli/system-packages";

const PREFIX = "10.231.77";
export const RANGE = `${PREFIX}.0/24`;
export const DATABASE_ADDRESS = `${PREFIX}.1`;
export const RECEIVER_ADDRESS = `${PREFIX}.2`;
/** No interface has it, so frames sent to it vanish: no reset, and no "host unreachable". */
const NOBODY = "02:00:00:00:00:01";

/** A network namespace with one cable to the database, one to the receiver, and no route to anything else. */
export interface Machine {
  namespace: string;
  /** As the database and the receiver see it. */
  addresses: { database: string; receiver: string };
  /** Drops every packet to and from the database. The receiver stays in reach. */
  cut(): void;
  reconnect(): void;
  remove(): void;
}

function ip(command: string): string {
  return execFileSync("ip", command.split(" "), { encoding: "utf8", stdio: "pipe" });
}

/** Being root is not enough: a container may withhold namespaces or virtual cables. */
function refusalOfNamespaces(): string | undefined {
  const namespace = `chasqui-${process.pid}-trial`;
  try {
    ip(`netns add ${namespace}`);
    try {
      ip(`-netns ${namespace} link add one type veth peer name other`);
    } finally {
      ip(`netns delete ${namespace}`);
    }
  } catch (error) {
    return `This machine makes no network namespaces: ${messageOf(error).trim().replaceAll("\n", ": ")}`;
  }
}

/** Why this machine cannot hold the network, if it cannot. */
export function findObstacle(): string | undefined {
  if (process.platform !== "linux" || process.getuid?.() !== 0) return "Network namespaces need root on Linux.";
  if (!locateProgram("ip")) return "Network namespaces need the program `ip`, from iproute2.";
  const routes = ["root", "match"].flatMap((relation) =>
    ip(`route show table all to ${relation} ${RANGE}`).split("\n"),
  );
  const clash = routes.find((route) => route !== "" && !route.startsWith("default"));
  if (clash) return `This needs ${RANGE} for itself, and the machine has a route there: ${clash}`;
  return refusalOfNamespaces();
}

/** `number` is from 1 to 9. */
export function addMachine(number: number): Machine {
  const namespace = `chasqui-${process.pid}-${number}`;
  const inside = (command: string): string => ip(`-netns ${namespace} ${command}`);
  const addresses = { database: `${PREFIX}.${number}1`, receiver: `${PREFIX}.${number}2` };
  const outerEnd = (cable: string): string => `cq${process.pid}${cable[0]}${number}`;
  const plugged: string[] = [];

  function remove(): void {
    // A namespace outlives its name while it has sockets that are closing, and its cables would too.
    for (const end of plugged) ip(`link delete ${end}`);
    ip(`netns delete ${namespace}`);
  }

  function plug(cable: keyof typeof addresses, outerAddress: string): void {
    ip(`link add ${outerEnd(cable)} type veth peer name ${cable} netns ${namespace}`);
    plugged.push(outerEnd(cable));
    ip(`address add ${outerAddress} peer ${addresses[cable]} dev ${outerEnd(cable)}`);
    ip(`link set ${outerEnd(cable)} up`);
    inside(`address add ${addresses[cable]} peer ${outerAddress} dev ${cable}`);
    inside(`link set ${cable} up`);
  }

  ip(`netns add ${namespace}`);
  try {
    plug("database", DATABASE_ADDRESS);
    plug("receiver", RECEIVER_ADDRESS);
  } catch (error) {
    remove();
    throw error;
  }
  const [toMachine, toDatabase] = [
    `${addresses.database} dev ${outerEnd("database")}`,
    `${DATABASE_ADDRESS} dev database`,
  ];
  return {
    namespace,
    addresses,
    cut() {
      ip(`neighbour replace ${toMachine} lladdr ${NOBODY} nud permanent`);
      inside(`neighbour replace ${toDatabase} lladdr ${NOBODY} nud permanent`);
    },
    reconnect() {
      ip(`neighbour delete ${toMachine}`);
      inside(`neighbour delete ${toDatabase}`);
    },
    remove,
  };
}
