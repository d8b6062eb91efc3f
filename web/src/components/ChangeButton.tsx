import { useChange, type Change } from "../api/useChange";

interface Props extends Change {
  /** What is asked before a change that can't be undone. */
  question?: string;
  /** Stands in for its words once it has succeeded. */
  done?: string;
  children: string;
}

/** A small button that makes one change, and says so if that fails. */
export function ChangeButton({ question, done, children, ...wanted }: Props) {
  const change = useChange();
  const click = () => {
    if (question === undefined || window.confirm(question)) change.mutate(wanted);
  };
  return (
    <>
      <button type="button" className="button small" disabled={change.isPending} onClick={click}>
        {(change.isSuccess && done) || children}
      </button>
      {change.error && (
        <span className="failed" role="alert">
          {change.error.message}
        </span>
      )}
    </>
  );
}
