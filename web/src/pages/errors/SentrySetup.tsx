import { useMutation } from "@tanstack/react-query";
import { useCaller, useMay } from "../../api/caller";
import { request, tenant } from "../../api/client";
import { CodeBlock } from "../../components/CodeBlock";

/** The line that makes a Sentry SDK report here. Where there are tokens, its key is one that is made for it. */
export function SentrySetup() {
  const needsKey = useCaller()?.guarded;
  const mayMakeKey = useMay("admin");
  const key = useMutation({
    mutationFn: () =>
      request<{ token: string }>("tokens", {
        method: "POST",
        body: JSON.stringify({ scope: "browser", name: "Sentry DSN" }),
      }),
  });

  if (needsKey && !mayMakeKey) {
    return (
      <CodeBlock
        label="Command for a key"
        text={"# An administrator makes the key:\nspanfold token create --scope browser"}
      />
    );
  }
  if (needsKey && !key.data) {
    return (
      <>
        <button type="button" className="button primary" disabled={key.isPending} onClick={() => key.mutate()}>
          Make a DSN
        </button>
        {key.error && (
          <p className="failed" role="alert">
            {key.error.message}
          </p>
        )}
      </>
    );
  }
  const dsn = `${location.protocol}//${key.data?.token ?? "key"}@${location.host}/1`;
  const headers =
    tenant && !needsKey ? `, transportOptions: { headers: { "X-Scope-OrgID": ${JSON.stringify(tenant)} } }` : "";
  return <CodeBlock label="Sentry set-up" text={`Sentry.init({ dsn: "${dsn}"${headers} });`} />;
}
