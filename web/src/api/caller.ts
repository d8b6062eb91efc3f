import { useQuery } from "@tanstack/react-query";
import { token } from "../state/session";
import { request, tenant } from "./client";
import { useReply } from "./queries";
import type { Reply } from "./types";

/** Those that may read, each with all the rights of the ones before it. */
const SCOPES = ["read", "member", "admin", "operator"] as const;

export type Caller = Reply<"whoami">;

export interface TenantHoldings {
  name: string;
  spans: number;
  errors: number;
}

export function requestCaller(secret: string): Promise<Caller> {
  return request<Caller>("whoami", { secret, anyTenant: true });
}

/** A person's scope depends on the tenant. */
async function requestReader(): Promise<Caller> {
  const caller = await requestCaller(token.get());
  return tenant && caller.tenants.includes(tenant) ? request<Caller>("whoami") : caller;
}

/** Who is reading. On a server that doesn't ask, everyone is the operator. */
export function useCaller(): Caller | undefined {
  return useQuery({ queryKey: ["caller"], queryFn: requestReader, staleTime: Infinity }).data;
}

/** Whether the reader has a scope's rights. */
export function useMay(scope: Caller["scope"]): boolean {
  const caller = useCaller();
  return caller !== undefined && SCOPES.indexOf(caller.scope) >= SCOPES.indexOf(scope);
}

/** Whether the address names a tenant that isn't the caller's. */
export function isOutOfTenant(caller: Caller): boolean {
  return caller.scope !== "operator" && Boolean(tenant) && tenant !== caller.tenant;
}

/** The tenants that the reader may choose, other than the one that is shown. */
export function useOtherTenants(): TenantHoldings[] {
  const tenants = useReply<{ tenants: TenantHoldings[] }>("tenants", [], useMay("operator")).data?.tenants ?? [];
  return tenants.filter(({ name }) => name !== (tenant ?? "default"));
}

/** This page for another tenant, or for the token's own. It takes a page load. */
export function tenantHref(name: string | null): string {
  const url = new URL(window.location.href);
  url.searchParams.delete("tenant");
  if (name !== null) url.searchParams.set("tenant", name);
  return url.href;
}
