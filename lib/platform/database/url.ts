import { existsSync } from "node:fs";
import { parse } from "pg-connection-string";
import { z } from "zod";

// pg's parser reads one host, passes over parameters that it does not know, and leaves out most of psql's variables.

function oneOf<const Values extends readonly string[]>(...values: Values): z.ZodEnum<z.util.ToEnum<Values[number]>> {
  return z.enum(values, `that is not supported. It can be: ${values.join(", ")}`);
}

const text = z.string().optional();
const seconds = z.string().regex(/^\d{1,6}$/, "that is not a whole number of seconds");
const tlsVersion = oneOf("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3").optional();

const parameters = z.strictObject({
  host: z.string().default(""),
  hostaddr: z.string().default(""),
  port: z
    .string()
    .refine(
      (ports) => ports.split(",").every((port) => /^\d*$/.test(port) && Number(port) <= 65535),
      "that is not a number up to 65535. If the password has a / or a ?, it must be percent-encoded",
    )
    .default(""),
  dbname: text,
  user: text,
  password: text,
  options: text,
  application_name: text,
  fallback_application_name: text,
  connect_timeout: seconds.transform(Number).optional(),
  keepalives: oneOf("0", "1").default("1"),
  keepalives_idle: seconds.transform(Number).optional(),
  // Node cannot set these, and Chasqui finds a dead connection by its own watch.
  keepalives_interval: text,
  keepalives_count: text,
  tcp_user_timeout: text,
  target_session_attrs: oneOf("any", "read-write", "primary").default("any"),
  sslmode: oneOf("disable", "allow", "prefer", "require", "verify-ca", "verify-full").optional(),
  sslrootcert: text,
  sslcert: text,
  sslkey: text,
  sslpassword: text,
  sslcrl: text,
  sslnegotiation: oneOf("postgres", "direct").default("postgres"),
  ssl_min_protocol_version: tlsVersion,
  ssl_max_protocol_version: tlsVersion,
  channel_binding: oneOf("disable", "prefer", "require").default("prefer"),
  // These may only ask for what Chasqui does anyway.
  sslsni: oneOf("1").optional(),
  sslcompression: oneOf("0").optional(),
  gssencmode: oneOf("disable", "prefer").optional(),
  client_encoding: oneOf("UTF8", "utf8", "UTF-8", "utf-8", "auto").optional(),
  uselibpqcompat: oneOf("true").optional(),
  // These are for an application that shares the URL: Prisma's, and the mark that Supabase adds.
  schema: text,
  pgbouncer: text,
  connection_limit: text,
  pool_timeout: text,
  supa: text,
});

type Parameters = z.output<typeof parameters>;

/** Where psql looks for what the URL leaves out. */
const VARIABLES = {
  host: "PGHOST",
  hostaddr: "PGHOSTADDR",
  port: "PGPORT",
  dbname: "PGDATABASE",
  user: "PGUSER",
  password: "PGPASSWORD",
  options: "PGOPTIONS",
  application_name: "PGAPPNAME",
  connect_timeout: "PGCONNECT_TIMEOUT",
  target_session_attrs: "PGTARGETSESSIONATTRS",
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  sslcrl: "PGSSLCRL",
  sslnegotiation: "PGSSLNEGOTIATION",
  ssl_min_protocol_version: "PGSSLMINPROTOCOLVERSION",
  ssl_max_protocol_version: "PGSSLMAXPROTOCOLVERSION",
  channel_binding: "PGCHANNELBINDING",
  gssencmode: "PGGSSENCMODE",
} satisfies Partial<Record<keyof Parameters, string>>;

const URL_PARTS = /^postgres(?:ql)?:\/\/(?<login>[^/?#]*@)?(?<hosts>[^/?#]*)(?<path>\/[^?#]*)?(?:\?(?<query>[^#]*))?$/;
const NOT_A_URL =
  "must be a URL such as postgresql://user:password@host:5432/database, with the password percent-encoded";
/** Debian's and Red Hat's, then PostgreSQL's own. */
const SOCKET_FOLDERS = ["/var/run/postgresql", "/tmp"];

export interface Server {
  /** A name, an address, or the folder of a Unix socket. */
  host: string;
  port: number;
  /** The name that its certificate must bear, where `host` is an address from `hostaddr`. */
  certifiedName?: string;
}

export interface DatabaseUrl extends Omit<Parameters, "host" | "hostaddr" | "port" | "sslmode"> {
  /** To be tried in order. */
  servers: Server[];
  sslmode: NonNullable<Parameters["sslmode"]>;
}

/** Its message follows the name of the setting, and quotes no value. */
export class BadDatabaseUrl extends Error {}

function parametersIn(url: string): [name: string, value: string | undefined][] {
  const { login = "", hosts, path = "", query = "" } = URL_PARTS.exec(url)?.groups ?? {};
  // A / or ? left in a password can make the user pass for the host.
  if (hosts === undefined || (!login && /^[^=]*@/.test(path + query))) throw new BadDatabaseUrl(NOT_A_URL);
  try {
    // The parser takes one host at a time, and not an empty one, for which a NUL stands in.
    const servers = hosts.split(",").map((host) => parse(`postgresql://${login}${host.replace(/^(?=:|$)/, "%00")}/`));
    const joined = (part: "host" | "port"): string => servers.map((server) => server[part]).join(",");
    return [
      ["user", servers[0]?.user],
      ["password", servers[0]?.password],
      ["host", joined("host").replaceAll("\0", "")],
      ["port", joined("port")],
      ["dbname", decodeURIComponent(path.slice(1))],
      // To psql a + is a plus, and ssl=true is JDBC's way to require TLS.
      ...new URLSearchParams(query.replaceAll("+", "%2B").replace(/(?<=^|&)ssl=true(?=&|$)/, "sslmode=require")),
    ];
  } catch {
    throw new BadDatabaseUrl(NOT_A_URL);
  }
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") {
    return `has parameters that Chasqui does not support. Remove: ${issue.keys.join(", ")}`;
  }
  const name = String(issue.path[0]);
  const variable = (VARIABLES as Record<string, string | undefined>)[name];
  return `has a value of ${name}${variable ? ` (or ${variable})` : ""} ${issue.message}`;
}

function serversOf({ host, hostaddr, port }: Parameters): Server[] {
  const [hosts, addresses, ports] = [(host || hostaddr).split(","), hostaddr.split(","), port.split(",")];
  if (hostaddr && addresses.length !== hosts.length) throw new BadDatabaseUrl("must have one hostaddr for each host");
  if (ports.length > 1 && ports.length !== hosts.length) throw new BadDatabaseUrl("must have one port for each host");
  return hosts.map((name, index) => {
    const number = Number(ports[index] ?? ports[0]) || 5432;
    if (addresses[index]) return { host: addresses[index], port: number, certifiedName: name };
    const hasSocket = (folder: string): boolean => existsSync(`${folder}/.s.PGSQL.${number}`);
    return { host: name || (SOCKET_FOLDERS.find(hasSocket) ?? "localhost"), port: number };
  });
}

function sslModeOf({ sslmode, sslrootcert, sslnegotiation }: Parameters): DatabaseUrl["sslmode"] {
  const mode = sslmode ?? (sslrootcert === "system" ? "verify-full" : "prefer");
  if (sslrootcert === "system" && mode !== "verify-full") {
    throw new BadDatabaseUrl("needs sslmode=verify-full with sslrootcert=system: anyone can get a public certificate");
  }
  if (sslnegotiation === "direct" && ["disable", "allow", "prefer"].includes(mode)) {
    throw new BadDatabaseUrl("needs sslmode=require, or a stricter one, with sslnegotiation=direct");
  }
  return mode;
}

/** Reads a URL as psql does, and refuses what Chasqui would not honour. */
export function readDatabaseUrl(url: string, env: Record<string, string | undefined> = process.env): DatabaseUrl {
  const defaults = Object.entries(VARIABLES).map(([name, variable]) => [name, env[variable]] as const);
  const result = parameters.safeParse(
    Object.fromEntries([...defaults, ...parametersIn(url)].filter(([, value]) => value)),
  );
  if (!result.success) throw new BadDatabaseUrl(result.error.issues.map(describe).join(". It also "));
  return { ...result.data, servers: serversOf(result.data), sslmode: sslModeOf(result.data) };
}
