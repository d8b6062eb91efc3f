import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Failure } from "./Notice";
import { Skeleton } from "./Skeleton";

interface Props<Reply> {
  /** What it loads: "the source maps". */
  subject: string;
  query: UseQueryResult<Reply>;
  children: (reply: Reply) => ReactNode;
}

/** Shows a reply, or else that it is on its way or has failed. */
export function Loaded<Reply>({ subject, query, children }: Props<Reply>) {
  if (query.error) return <Failure subject={subject} error={query.error} onRetry={() => void query.refetch()} />;
  return query.data === undefined ? <Skeleton subject={subject} lines={8} /> : children(query.data);
}
