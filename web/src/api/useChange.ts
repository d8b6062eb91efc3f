import { useMutation } from "@tanstack/react-query";
import { refresh } from "./cache";
import { request } from "./client";

export interface Change {
  method: "POST" | "PUT" | "PATCH" | "DELETE";
  route: string;
  body?: object;
}

export function sendChange<Reply>({ method, route, body }: Change): Promise<Reply> {
  return request<Reply>(route, { method, body: body && JSON.stringify(body) });
}

/** Sends a change, and then asks again for everything on screen. */
export function useChange<Reply = unknown>(onDone?: () => void) {
  return useMutation({ mutationFn: sendChange<Reply>, onSuccess: () => refresh().then(onDone) });
}
