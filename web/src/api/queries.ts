// The two shapes of query that pages are built from. Both keep the last answer up while the next one loads.

import { keepPreviousData, useInfiniteQuery, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Params } from "../lib/params";
import { request } from "./client";
import type { Meta } from "./types";

export function useReply<Reply>(route: string, params: Params, enabled = true): UseQueryResult<Reply> {
  return useQuery({
    queryKey: ["reply", route, params],
    queryFn: ({ signal }) => request<Reply>(route, { params, signal }),
    placeholderData: keepPreviousData,
    enabled,
  });
}

export interface PagedList<Row> {
  /** Undefined until the first page arrives. */
  rows: Row[] | undefined;
  /** Of the latest page. */
  meta: Meta | undefined;
  /** Of all pages, where the reply has a `total_FIELD`. */
  total: number | undefined;
  error: Error | null;
  /** The rows answer the previous question; the present one is loading. */
  outdated: boolean;
  hasMore: boolean;
  /** Does nothing while a request is under way or after one failed, so it is safe to call on every scroll. */
  loadMore: () => void;
  retry: () => void;
}

type Page<Row> = Partial<Record<string, Row[]>> & { next_cursor: string | null; meta: Meta };

/** Every row of a route that pages by cursor. */
export async function requestAll<Row>(route: string, field: string, params: Params): Promise<Row[]> {
  const pages: Row[][] = [];
  let cursor: string | null = null;
  do {
    const paging: Params = Object.entries({ limit: "10000", ...(cursor && { cursor }) });
    const page: Page<Row> = await request(route, { params: [...params, ...paging] });
    pages.push(page[field] ?? []);
    cursor = page.next_cursor;
  } while (cursor);
  return pages.flat();
}

/** A route that pages by cursor, whose rows are in the reply's `field`. */
export function usePagedList<Row>(route: string, field: string, params: Params): PagedList<Row> {
  const query = useInfiniteQuery({
    queryKey: ["paged", route, params],
    queryFn: ({ pageParam, signal }) =>
      request<Page<Row>>(route, { params: pageParam ? [...params, ["cursor", pageParam]] : params, signal }),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    // Another route's rows have another shape.
    placeholderData: (previous, last) => (last?.queryKey[1] === route ? previous : undefined),
  });
  const pages = query.data?.pages;
  const rows = useMemo(() => pages?.flatMap((page) => page[field] ?? []), [pages, field]);
  return {
    rows,
    meta: pages?.at(-1)?.meta,
    total: (pages?.[0] as Partial<Record<string, number>> | undefined)?.[`total_${field}`],
    error: query.error,
    outdated: query.isPlaceholderData,
    hasMore: query.hasNextPage,
    loadMore: () => {
      if (query.hasNextPage && !query.isFetching && !query.isError) void query.fetchNextPage();
    },
    retry: () => void (query.isFetchNextPageError ? query.fetchNextPage() : query.refetch()),
  };
}
