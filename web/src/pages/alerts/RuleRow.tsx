import { useMay } from "../../api/caller";
import { ChangeButton } from "../../components/ChangeButton";
import { Link } from "../../components/Link";
import { Popover } from "../../components/Popover";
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
  const mute = (length: string, words: string) => (
    <ChangeButton key={length} method="POST" route={`${routeOf(name)}/mute`} body={{ for: length }}>
      {words}
    </ChangeButton>
  );
  return (
    <>
      {muted_until ? (
        mute("0s", "Unmute")
      ) : (
        <Popover label={`Mute ${name}`} button="Mute for…">
          {() => <div className="mute-choices">{Object.entries(MUTES).map((choice) => mute(...choice))}</div>}
        </Popover>
      )}
      <ChangeButton method="DELETE" route={routeOf(name)} question={`Delete the rule ${name}?`}>
        Delete
      </ChangeButton>
    </>
  );
}
