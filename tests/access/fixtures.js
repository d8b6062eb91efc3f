import { startServer } from "../support/server.js";

export const ADMIN_TOKEN = "the-admin-token-of-the-tests";
export const METRICS_TOKEN = "the-metrics-token-of-the-tests";

/** A server that requires tokens. Its `api` and `cli` have the admin token. */
export function startGuarded({ env, ...options } = {}) {
  const tokens = { SPANFOLD_ADMIN_TOKEN: ADMIN_TOKEN, SPANFOLD_METRICS_TOKEN: METRICS_TOKEN };
  return startServer({ token: ADMIN_TOKEN, env: { ...tokens, ...env }, ...options });
}

/** The API as the holder of a new token, whose `id` and `token` it has. */
export async function holderOf(server, tenant, scope, fields) {
  const { id, token } = await server.api.as({ tenant }).post("tokens", { scope, ...fields });
  return Object.assign(server.api.as({ token }), { id });
}
