import { token } from "../state/session";
import { useStore } from "../state/store";
import { useReply } from "./queries";

export interface Caller {
  tenant: string;
  scope: "read" | "admin" | "operator";
  viewer: string | null;
}

/** Whom the reader's token stands for. Undefined without one. */
export function useCaller(): Caller | undefined {
  return useReply<Caller>("whoami", [], useStore(token) !== "").data;
}
