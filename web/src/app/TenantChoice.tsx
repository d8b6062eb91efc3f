import { tenantHref, useCaller, useOtherTenants, type Caller } from "../api/caller";
import { tenant } from "../api/client";
import { Notice } from "../components/Notice";
import { signOut } from "../state/session";

/** Names the tenant in the header, and offers the others to whoever may see them. */
export function TenantChoice() {
  const caller = useCaller();
  const shown = caller?.scope === "operator" ? tenant : caller?.tenant;
  const stored = useOtherTenants().map(({ name }) => name);
  const others = [...new Set([...stored, ...(caller?.tenants ?? [])])].filter((name) => name !== (shown ?? "default"));
  if (others.length === 0) return shown && <span className="badge truncate">Tenant: {shown}</span>;

  const current = shown ?? "default";
  return (
    <label className="badge">
      Tenant:
      <select value={current} onChange={(event) => window.location.assign(tenantHref(event.target.value))}>
        {[current, ...others].sort().map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

/** Stands in for a page whose link names a tenant that the reader's token isn't for. */
export function OutOfTenant({ caller }: { caller: Caller }) {
  const actions = (
    <>
      <a className="button primary" href={tenantHref(null)}>
        Open it for {caller.tenant}
      </a>
      {!caller.person && (
        <button type="button" className="button" onClick={signOut}>
          Use another token
        </button>
      )}
    </>
  );
  return (
    <Notice icon="alert" title={`This link is for the tenant ${tenant ?? ""}`} actions={actions}>
      {caller.person ? "You have no role there." : `Your token is for ${caller.tenant}.`}
    </Notice>
  );
}
