import "./Segmented.css";

interface Props<Value extends string> {
  label: string;
  options: Partial<Record<Value, string>>;
  value: Value;
  onChange: (value: Value) => void;
}

/** A switch between a few named values. */
export function Segmented<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </button>
      ))}
    </div>
  );
}
