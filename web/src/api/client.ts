// Every request of every page goes through here.

import { formatQuery, type Params } from "../lib/params";
import { mustSignIn, token } from "../state/session";
import { parseReply } from "./json";

/** Links carry the tenant along, so it changes only with a page load, and no cached reply outlives it. */
export const tenant = new URLSearchParams(window.location.search).get("tenant");

export class ApiError extends Error {
  /** `status` is 0 when no reply came. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later. */
  get retryable(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

interface RequestOptions {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  params?: Params;
  body?: BodyInit;
  signal?: AbortSignal;
  /** In place of the reader's token. */
  secret?: string;
  /** Leaves out the tenant that the address names, which a token of another tenant would be refused for. */
  anyTenant?: boolean;
}

/** Calls a route, which is under /api/v1 unless it begins with a slash. Fails with an ApiError, unless it was aborted. */
export async function request<Reply>(route: string, options: RequestOptions = {}): Promise<Reply> {
  return parseReply(await call(route, options, (response) => response.text())) as Reply;
}

/** Likewise, for a reply that is a file. */
export function requestFile(route: string, params: Params): Promise<Blob> {
  return call(route, { params }, (response) => response.blob());
}

async function call<Body>(
  route: string,
  { params = [], secret = token.get(), anyTenant = false, ...init }: RequestOptions,
  read: (response: Response) => Promise<Body>,
): Promise<Body> {
  const headers = {
    ...(tenant && !anyTenant && { "X-Scope-OrgID": tenant }),
    ...(secret && { Authorization: `Bearer ${secret}` }),
  };
  let response: Response;
  let text: string;
  try {
    response = await fetch((route.startsWith("/") ? route : `/api/v1/${route}`) + formatQuery(params), {
      ...init,
      headers,
    });
    if (response.ok) return await read(response);
    text = await response.text();
  } catch (cause) {
    if (init.signal?.aborted) throw cause;
    throw new ApiError(0, "The server didn't answer. Check that Spanfold is running and can be reached from here.");
  }
  if (response.status === 401) mustSignIn.set(true);
  throw new ApiError(response.status, failureMessage(response, text));
}

function failureMessage(response: Response, text: string): string {
  try {
    return (JSON.parse(text) as { error: { message: string } }).error.message;
  } catch {
    // Not one of Spanfold's replies: a proxy's error page, most likely.
    return `The server answered ${[response.status, response.statusText].join(" ").trim()}.`;
  }
}
