import "./EmptyStore.css";

import { refresh } from "../../api/cache";
import { useCaller, useOtherTenants } from "../../api/caller";
import { tenant } from "../../api/client";
import { CodeBlock } from "../../components/CodeBlock";
import { Icon } from "../../components/Icon";
import { TenantLinks } from "../../components/TenantLinks";
import { useRepeat } from "../../hooks/useRepeat";
import { chooseFiles } from "../../state/imports";

const WATCH_PAUSE_MS = 2000;

// The pages and OTLP/HTTP share one address.
function sdkSettings(hasTokens: boolean | undefined): string {
  const headers = hasTokens
    ? "Authorization=Bearer%20YOUR_INGEST_TOKEN"
    : tenant && `X-Scope-OrgID=${encodeURIComponent(tenant)}`;
  return [
    `export OTEL_EXPORTER_OTLP_ENDPOINT=${location.origin}`,
    "export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    ...(headers ? [`export OTEL_EXPORTER_OTLP_HEADERS=${headers}`] : []),
    "export OTEL_SERVICE_NAME=my-service",
  ].join("\n");
}

/** The first thing that a new user sees. It gives way to the explorer when a span arrives. */
export function EmptyStore() {
  useRepeat(refresh, WATCH_PAUSE_MS, true);
  const hasTokens = useCaller()?.guarded;
  const others = useOtherTenants().filter(({ spans }) => spans > 0);
  return (
    <div className="empty-store">
      <header>
        <h1>Send your first trace</h1>
        <p className="live muted" data-running role="status">
          <i /> No spans yet. They will appear here as they arrive.
        </p>
      </header>
      {others.length > 0 && (
        <section>
          <h2>Other tenants have spans</h2>
          <div className="empty-store-tenants">
            <TenantLinks tenants={others} of="spans" />
          </div>
        </section>
      )}
      <section>
        <h2>Point an OpenTelemetry SDK here</h2>
        <p className="muted">Set these where your service runs, then restart it. They work in any language.</p>
        <CodeBlock label="SDK settings" text={sdkSettings(hasTokens)} />
      </section>
      <section>
        <h2>Or import a file</h2>
        <p className="muted">Drop a trace file anywhere on this page.</p>
        <button type="button" className="button" onClick={chooseFiles}>
          <Icon name="upload" />
          Choose files
        </button>
      </section>
      <section>
        <h2>Or look around first</h2>
        <p className="muted">Start the server with a day of a web shop's traffic.</p>
        <CodeBlock label="Demo command" text="spanfold serve --demo" />
      </section>
    </div>
  );
}
