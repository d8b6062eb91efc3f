import { QueryClient, type InfiniteData } from "@tanstack/react-query";
import { cameThroughHistory } from "../state/location";
import { ApiError } from "./client";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 5_000,
      // Results hold still while someone reads them, and Back returns to the very rows that were left.
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      refetchOnMount: () => !cameThroughHistory(),
      // A laptop that is offline can still reach its own loopback.
      networkMode: "always",
      // A query that ran out of time or memory would only do so again.
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.status === 0,
    },
    mutations: { networkMode: "always" },
  },
});

/** Asks again for everything on screen. A paged list starts over, rather than reloading each page it has seen. */
export function refresh(): Promise<void> {
  queryClient.setQueriesData<InfiniteData<unknown>>({ queryKey: ["paged"], type: "active" }, (list) =>
    list && list.pages.length > 1
      ? { pages: list.pages.slice(0, 1), pageParams: list.pageParams.slice(0, 1) }
      : undefined,
  );
  return queryClient.invalidateQueries();
}
