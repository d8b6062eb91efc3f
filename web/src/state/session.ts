// The reader's token, on a server that asks for one. It goes out as a header and never as a cookie, so no other site
// can make the browser send it.

import { recall, remember } from "./storage";
import { createStore } from "./store";

/** Empty when signed out. */
export const token = createStore(recall("token") ?? "");

/** Whether the server has answered 401. */
export const mustSignIn = createStore(false);

export function signIn(secret: string): void {
  remember("token", secret);
  token.set(secret);
  mustSignIn.set(false);
}

/** Loads the page anew, so that nothing of the tenant's stays in memory. */
export function signOut(): void {
  remember("token", "");
  window.location.reload();
}

// Other tabs follow.
window.addEventListener("storage", () => {
  if ((recall("token") ?? "") !== token.get()) window.location.reload();
});
