import { useQuery } from "@tanstack/react-query";
import { token } from "../state/session";
import { useStore } from "../state/store";
import { request, tenant } from "./client";
import { useReply } from "./queries";

/** Those that may read, each with all the rights of the ones before it. */
const SCOPES = ["read", "member", "admin", "operator"] as const;

export interface Caller {
  tenant: string;
  scope: (typeof SCOPES)[number];
  viewer: string | null;
}

export interface TenantHoldings {
  name: string;
  spans: number;
  errors: number;
}

export function requestCaller(secret: string): Promise<Caller> {
  return request<Caller>("whoami", { secret, anyTenant: true });
}

/** Whom the reader's token stands for. Undefined without one. */
export function useCaller(): Caller | undefined {
  const secret = useStore(token);
  return useQuery({ queryKey: ["caller"], queryFn: () => requestCaller(secret), enabled: secret !== "" }).data;
}

/** Whether the reader has a scope's rights, as everyone does on a server without tokens. */
export function useMay(scope: Caller["scope"]): boolean {
  const caller = useCaller();
  return useStore(token) === "" || (caller !== undefined && SCOPES.indexOf(caller.scope) >= SCOPES.indexOf(scope));
}

/** Whether the address names a tenant that the caller's token isn't for. */
export function isOutOfTenant(caller: Caller): boolean {
  return caller.scope !== "operator" && Boolean(tenant) && tenant !== caller.tenant;
}

/** As the operator does, and anyone on a server without tokens. */
export function useSeesAllTenants(): boolean {
  const caller = useCaller();
  return useStore(token) === "" || caller?.scope === "operator";
}

/** The tenants that the reader may choose, other than the one that is shown. */
export function useOtherTenants(): TenantHoldings[] {
  const tenants = useReply<{ tenants: TenantHoldings[] }>("tenants", [], useSeesAllTenants()).data?.tenants ?? [];
  return tenants.filter(({ name }) => name !== (tenant ?? "default"));
}

/** This page for another tenant, or for the token's own. It takes a page load. */
export function tenantHref(name: string | null): string {
  const url = new URL(window.location.href);
  url.searchParams.delete("tenant");
  if (name !== null) url.searchParams.set("tenant", name);
  return url.href;
}
