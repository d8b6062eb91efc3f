import { refresh } from "../../api/cache";
import { useCaller } from "../../api/caller";
import { tenant } from "../../api/client";
import { CodeBlock } from "../../components/CodeBlock";
import { Notice } from "../../components/Notice";
import { useRepeat } from "../../hooks/useRepeat";

const WATCH_PAUSE_MS = 5000;

export function NoActivity() {
  const hasTokens = useCaller()?.guarded;
  useRepeat(refresh, WATCH_PAUSE_MS, true);
  const settings = (scope: string) => [
    `export SPANFOLD_URL=${location.origin}`,
    ...(hasTokens ? [`export SPANFOLD_TOKEN=...  # spanfold token create --scope ${scope}`] : []),
    ...(tenant ? [`export SPANFOLD_TENANT=${encodeURIComponent(tenant)}`] : []),
  ];
  const hooks = `${location.origin}/api/v1/activity/webhooks`;
  const ways = {
    "Pipeline commands": [
      "# In the pipeline, after each deployment",
      ...settings("ci"),
      "spanfold deployed --project group/name --environment production",
    ],
    "Webhook addresses": [
      `# Or as a webhook${hasTokens ? ", with a ci token as its secret" : ""}`,
      `${hooks}/gitlab`,
      `${hooks}/github${hasTokens ? "?token_id=ID" : ""}`,
    ],
    "Sync commands": [
      "# Or with all history, from GitLab's database",
      ...settings("admin"),
      'spanfold sync install --postgres "$DSN"',
      'spanfold sync run --postgres "$DSN"',
    ],
  };
  const blocks = Object.entries(ways).map(([label, lines]) => (
    <CodeBlock key={label} label={label} text={lines.join("\n")} />
  ));
  return (
    <Notice icon="inbox" title="No activity yet" actions={<div className="activity-ways">{blocks}</div>}>
      One line in a pipeline gives deployment frequency and lead time. Webhooks add merge requests, issues and pushes.
    </Notice>
  );
}
