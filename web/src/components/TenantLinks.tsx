import { tenantHref, type TenantHoldings } from "../api/caller";
import { plural } from "../lib/format";

const MOST_LINKS = 8;

/** For an empty page: the tenants that have most of what it shows. The header offers all. */
export function TenantLinks({ tenants, of }: { tenants: TenantHoldings[]; of: "spans" | "errors" }) {
  return [...tenants]
    .sort((a, b) => b[of] - a[of])
    .slice(0, MOST_LINKS)
    .map((tenant) => (
      <a key={tenant.name} className="button" href={tenantHref(tenant.name)}>
        {tenant.name} <span className="muted">{plural(tenant[of], of === "spans" ? "span" : "error")}</span>
      </a>
    ));
}
