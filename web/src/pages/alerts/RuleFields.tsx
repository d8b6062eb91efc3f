import type { ChangeEvent } from "react";
import { useReply } from "../../api/queries";
import type { Reply } from "../../api/types";
import { useChange } from "../../api/useChange";
import { Segmented } from "../../components/Segmented";
import { isPercentile, MEASURES, SUBJECTS, type Draft } from "./draft";

interface Props {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}

export function RuleFields({ draft, onChange }: Props) {
  const measures = MEASURES[draft.on];
  const isRate = draft.measure === "error_rate";
  const bind = (field: keyof Draft) => ({
    className: "field",
    spellCheck: false,
    value: draft[field],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange({ [field]: target.value }),
  });
  return (
    <>
      <Segmented
        label="Watch"
        options={SUBJECTS}
        value={draft.on}
        onChange={(on) => onChange({ on, measure: "count" })}
      />
      <label>
        Filters, one on each line
        <textarea rows={3} placeholder="service=orders" {...bind("filters")} />
      </label>
      {measures && (
        <>
          <Segmented
            label="Measure"
            options={measures}
            value={draft.measure}
            onChange={(measure) => onChange({ measure })}
          />
          <div className="rule-row">
            <Segmented
              label="Side"
              options={{ above: "Above", below: "Below" }}
              value={draft.side}
              onChange={(side) => onChange({ side })}
            />
            <label>
              {isRate ? "Limit, in %" : "Limit"}
              <input required placeholder={isPercentile(draft.measure) ? "300ms" : "5"} {...bind("limit")} />
            </label>
            <label>
              Over the last
              <input required {...bind("window")} />
            </label>
            <label>
              Lasting
              <input required {...bind("for")} />
            </label>
          </div>
          <div className="rule-row">
            <label>
              For each value of
              <input placeholder={draft.on === "errors" ? "fingerprint" : "service"} {...bind("by")} />
            </label>
            {(isRate || isPercentile(draft.measure)) && (
              <label>
                With at least this many spans
                <input type="number" min={0} {...bind("min_count")} />
              </label>
            )}
          </div>
        </>
      )}
      <ReceiverField draft={draft} onChange={onChange} />
      <label>
        Labels for the receiver
        <textarea rows={2} placeholder="severity=page" {...bind("labels")} />
      </label>
    </>
  );
}

function ReceiverField({ draft: { receiver }, onChange }: Props) {
  const receivers = useReply<Reply<"alerts/receivers">>("alerts/receivers", []).data?.receivers;
  const test = useChange<Reply<"alerts/receivers/{name}/test", "post">>();
  const failure = test.error?.message ?? test.data?.reason;
  return (
    <>
      <div className="rule-row">
        <label>
          Send to
          <select className="field" value={receiver} onChange={({ target }) => onChange({ receiver: target.value })}>
            <option value="">Nobody: only show it here</option>
            {receivers?.map(({ name, kind }) => (
              <option key={name} value={name}>{`${name} (${kind})`}</option>
            ))}
          </select>
        </label>
        <button
          type="button"
          className="button"
          disabled={!receiver || test.isPending}
          onClick={() =>
            test.mutate({ method: "POST", route: `alerts/receivers/${encodeURIComponent(receiver)}/test` })
          }
        >
          Send a test
        </button>
      </div>
      {failure !== undefined && (
        <p className={failure ? "failed" : "muted"} role="status">
          {failure || "The test was taken."}
        </p>
      )}
      {receivers?.length === 0 && (
        <p className="muted">
          The operator adds receivers with <code>serve --receiver on-call=slack:URL</code>.
        </p>
      )}
    </>
  );
}
