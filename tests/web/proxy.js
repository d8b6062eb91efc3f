// Apache, configured as in the manual, in front of a server; and the OIDC provider that it signs in with.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import Provider from "oidc-provider";
import { freePort } from "../support/ports.js";
import { scratchFolder, until } from "../support/server.js";

const MODULES = [
  "mpm_event",
  "authn_core",
  "authz_core",
  "authz_user",
  "headers",
  "proxy",
  "proxy_http",
  "auth_openidc",
];
const CLIENT_SECRET = "the-secret-of-the-client";

/** Signs everyone in as `claims`, without asking. */
async function startProvider(test, redirect, claims) {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  test.after(() => listener.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${listener.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: "spanfold", client_secret: CLIENT_SECRET, redirect_uris: [redirect] }],
    claims: { email: ["email"], groups: ["groups"] },
    pkce: { required: () => false },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...claims }) }),
  });
  const serve = provider.callback();
  listener.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return serve(request, response);
    const grant = new provider.Grant({ accountId: "someone", clientId: "spanfold" });
    grant.addOIDCScope("openid email groups");
    await provider.interactionFinished(request, response, {
      login: { accountId: "someone" },
      consent: { grantId: await grant.save() },
    });
  });
  return issuer;
}

/** Gives the proxy's URL. */
export async function startProxy(test, server, secret, claims) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const issuer = await startProvider(test, `${url}/signed-in`, claims);
  const [, documented] = /```apache\n([^`]*)/.exec(
    readFileSync(new URL("../../docs/team.md", import.meta.url), "utf8"),
  );
  const folder = scratchFolder();
  chmodSync(folder, 0o755);
  const config = [
    ...MODULES.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`),
    ...[
      `Listen 127.0.0.1:${port}`,
      "ServerName 127.0.0.1",
      "PidFile pid",
      "ErrorLog log",
      "User #65534",
      "Group #65534",
    ],
    documented.replace("https://login.example.com", issuer).replace("http://127.0.0.1:4318", server.url),
  ];
  writeFileSync(join(folder, "apache.conf"), config.join("\n"));
  const env = { CLIENT_SECRET, COOKIE_SECRET: "the-secret-of-the-cookies", SPANFOLD_PROXY_SECRET: secret };
  const child = spawn("/usr/sbin/apache2", ["-X", "-d", folder, "-f", "apache.conf"], { env, stdio: "inherit" });
  test.after(() => child.kill("SIGKILL"));
  await until(() => fetch(url, { redirect: "manual" }).catch(() => false), "Apache to start");
  return url;
}
