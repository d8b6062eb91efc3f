import "./AlertsPage.css";

import { refresh } from "../../api/cache";
import { useMay } from "../../api/caller";
import { requestFile } from "../../api/client";
import { useReply } from "../../api/queries";
import type { Reply, Schema } from "../../api/types";
import { Link } from "../../components/Link";
import { Loaded } from "../../components/Loaded";
import { SaveButton } from "../../components/SaveButton";
import { Timestamp } from "../../components/Timestamp";
import { useRepeat } from "../../hooks/useRepeat";
import { useTitle } from "../../hooks/useTitle";
import { href } from "../../state/location";
import { RuleRow } from "./RuleRow";

type Alert = Schema<"Alert">;

const REFRESH_PAUSE_MS = 5000;
const MOST_SHOWN = 200;

export function AlertsPage() {
  const alerts = useReply<Reply<"alerts">>("alerts", [["limit", String(MOST_SHOWN + 1)]]);
  const rules = useReply<Reply<"alerts/rules">>("alerts/rules", []);
  const mayWrite = useMay("member");
  useRepeat(refresh, REFRESH_PAUSE_MS, alerts.data !== undefined);
  useTitle("Alerts");
  const resolved = alerts.data?.alerts.filter(isResolved) ?? [];
  return (
    <div className="alerts">
      <header>
        <h1>Alerts</h1>
        <span className="spacer" />
        <SaveButton
          subject="rules"
          format="YAML"
          extension="yml"
          content={() => requestFile("alerts/rules", [["format", "yaml"]])}
        />
        {mayWrite && (
          <Link className="button primary" href={href("/alerts/rule")}>
            New rule
          </Link>
        )}
      </header>
      <Loaded subject="the alerts" query={alerts}>
        {(reply) => (
          <Alerts title="Open" alerts={reply.alerts.filter((alert) => !isResolved(alert))} empty="Nothing is firing." />
        )}
      </Loaded>
      <Loaded subject="the rules" query={rules}>
        {(reply) => (
          <section aria-label="Rules">
            <h2 className="caption">Rules</h2>
            {reply.rules.length === 0 && (
              <p className="muted">No rules yet. Start from any search, with “Alert on this”.</p>
            )}
            <ul>
              {reply.rules.map((rule) => (
                <RuleRow key={rule.name} rule={rule} />
              ))}
            </ul>
          </section>
        )}
      </Loaded>
      {alerts.data && <Alerts title="Resolved" alerts={resolved} empty="None in the last 30 days." />}
    </div>
  );
}

const isResolved = ({ state }: Alert): boolean => state === "resolved";

function Alerts({ title, alerts, empty }: { title: string; alerts: Alert[]; empty: string }) {
  return (
    <section aria-label={title}>
      <h2 className="caption">{title}</h2>
      {alerts.length === 0 && <p className="muted">{empty}</p>}
      <ul>
        {alerts.slice(0, MOST_SHOWN).map(({ rule, group, state, since, summary, detail, path }) => (
          <li key={`${rule}\n${group}\n${since}`}>
            <span className={state === "firing" ? "badge error" : "badge"}>{state}</span>
            <div>
              <Link className="link" href={path}>{`${rule}: ${summary}`}</Link>
              <p className="muted">{detail}</p>
            </div>
            <Timestamp time={since} />
          </li>
        ))}
      </ul>
      {alerts.length > MOST_SHOWN && (
        <p className="muted">
          There are more, which <code>spanfold alerts list</code> shows.
        </p>
      )}
    </section>
  );
}
