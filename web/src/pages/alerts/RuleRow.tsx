import { useMay } from "../../api/caller";
import { useChange } from "../../api/useChange";
import { ChangeButton } from "../../components/ChangeButton";
import { Link } from "../../components/Link";
import { Timestamp } from "../../components/Timestamp";
import { href } from "../../state/location";
import { describeRule, routeOf, type Rule } from "./draft";

const MUTES = { "1h": "1 hour", "4h": "4 hours", "24h": "1 day", "7d": "1 week" };

export function RuleRow({ rule }: { rule: Rule }) {
  const { name, filters = [], receiver, muted_until, trouble } = rule;
  return (
    <li>
      <div>
        <Link className="link" href={href("/alerts/rule", [["rule", name]])}>
          {name}
        </Link>
        <p className="muted">
          {describeRule(rule)} <span className="mono">{filters.join(" ")}</span> {receiver && `→ ${receiver}`}
        </p>
        {trouble && <p className="failed">{trouble}</p>}
      </div>
      {muted_until && (
        <span className="muted">
          Muted until <Timestamp time={muted_until} />
        </span>
      )}
      {useMay("member") && <Actions rule={rule} />}
    </li>
  );
}

function Actions({ rule: { name, muted_until } }: { rule: Rule }) {
  const change = useChange();
  const mute = (length: string) => ({ method: "POST" as const, route: `${routeOf(name)}/mute`, body: { for: length } });
  return (
    <>
      {change.error && (
        <span className="failed" role="alert">
          {change.error.message}
        </span>
      )}
      {muted_until ? (
        <ChangeButton {...mute("0s")}>Unmute</ChangeButton>
      ) : (
        <select
          className="button small"
          aria-label={`Mute ${name}`}
          value=""
          onChange={({ target }) => change.mutate(mute(target.value))}
        >
          <option value="" disabled>
            Mute for…
          </option>
          {Object.entries(MUTES).map(([length, words]) => (
            <option key={length} value={length}>
              {words}
            </option>
          ))}
        </select>
      )}
      <ChangeButton method="DELETE" route={routeOf(name)} question={`Delete the rule ${name}?`}>
        Delete
      </ChangeButton>
    </>
  );
}
