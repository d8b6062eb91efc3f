import type { ReactNode } from "react";
import type { PagedList } from "../api/queries";
import { Failure, InlineFailure } from "./Notice";
import { Skeleton } from "./Skeleton";

interface Props<Row> {
  /** What it lists: "traces". */
  noun: string;
  list: PagedList<Row>;
  empty: ReactNode;
  /** What to say when it takes long. */
  advice?: string;
  children: (rows: Row[]) => ReactNode;
}

/** Shows a list's rows, or else that they are on their way, have failed or are none. A failed page keeps the others. */
export function Paged<Row>({ noun, list, empty, advice, children }: Props<Row>) {
  const { rows, error, outdated, retry } = list;
  if (!rows && error) return <Failure subject={`the ${noun}`} error={error} onRetry={retry} />;
  return (
    <>
      {error && <InlineFailure subject={`more ${noun}`} error={error} onRetry={retry} />}
      {!rows || (rows.length === 0 && outdated) ? (
        <Skeleton subject={`the ${noun}`} lines={12} advice={advice} />
      ) : rows.length === 0 ? (
        empty
      ) : (
        children(rows)
      )}
    </>
  );
}
