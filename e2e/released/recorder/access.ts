import type { Credentials } from "@/e2e/released/recording";
import type { Json } from "@/e2e/support/api-client";
import { ADMIN_KEY, type Installation } from "@/e2e/support/installation";
import { TENANT } from "./stage";

async function invite({ api }: Installation, email: string, role: string): Promise<Credentials["invitation"]> {
  const { url } = await api.ok("POST", "/v1/operator-invitations", { email, role });
  return { email, token: new URL(url).hash.slice(1) };
}

async function signInOperator(app: Installation): Promise<Credentials["operator"]> {
  const browser = app.as(undefined);
  const { email, token } = await invite(app, "ana@example.com", "admin");
  const password = "contraseña de Ana";
  await browser.ok("POST", "/v1/operator-links/redeem", { token, name: "Ana", password });
  const { headers } = await browser.send("POST", "/api/auth/sign-in/email", { email, password });
  await browser.send("POST", "/api/auth/sign-in/email", { email, password: "a wrong password" });
  return { email, password, session: /session_token=([^;]+)/.exec(headers.getSetCookie().join())?.[1] ?? "" };
}

/** Makes one of each way to get in. */
export async function furnishAccess(app: Installation): Promise<Credentials> {
  const createKey = (scope: string, tenant_id?: string): Promise<Json> =>
    app.api.ok("POST", "/v1/api-keys", { name: `To ${scope}`, scope, tenant_id });
  const createLink = (read_only: boolean): Promise<Json> =>
    app.api.ok("POST", `/v1/tenants/${TENANT}/portal-sessions`, { read_only, actor: "Luis" });
  const revoked = await createKey("admin");
  await app.api.ok("DELETE", `/v1/api-keys/${revoked.id}`);
  return {
    tokens: {
      admin: (await createKey("admin")).key,
      "admin from the settings": ADMIN_KEY,
      "tenant admin": (await createKey("admin", TENANT)).key,
      read: (await createKey("read")).key,
      publish: (await createKey("publish")).key,
      revoked: revoked.key,
      portal: (await createLink(false)).token,
      "read-only portal": (await createLink(true)).token,
    },
    operator: await signInOperator(app),
    invitation: await invite(app, "beto@example.com", "support"),
  };
}
