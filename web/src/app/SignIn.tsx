import "./SignIn.css";

import { useMutation } from "@tanstack/react-query";
import { useState, type FormEvent } from "react";
import { queryClient } from "../api/cache";
import { isOutOfTenant, requestCaller, tenantHref } from "../api/caller";
import { useTitle } from "../hooks/useTitle";
import { signIn, token } from "../state/session";
import logo from "./logo.svg";

/** Stands in for every page until the server accepts a token. The address stays, so a link opens afterwards. */
export function SignIn() {
  useTitle("Sign in");
  const [typed, setTyped] = useState("");
  const attempt = useMutation({
    mutationFn: requestCaller,
    onSuccess(caller, secret) {
      queryClient.clear();
      signIn(secret);
      if (isOutOfTenant(caller)) window.location.replace(tenantHref(null));
    },
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    attempt.mutate(typed);
  };
  return (
    <main className="sign-in">
      <form onSubmit={submit}>
        <img src={logo} alt="" width={36} height={36} />
        <h1>Sign in to Spanfold</h1>
        <p className="muted">
          {token.get() ? "Your token is no longer valid. Paste another." : "Paste a read or admin token."}
        </p>
        <input
          className="field mono"
          type="password"
          aria-label="Token"
          aria-invalid={attempt.isError}
          autoComplete="current-password"
          autoFocus
          required
          pattern="[!-~]+"
          value={typed}
          onChange={(event) => setTyped(event.target.value.trim())}
        />
        {attempt.error && (
          <p className="failed" role="alert">
            Couldn't sign in: {attempt.error.message}
          </p>
        )}
        <button className="button primary" disabled={attempt.isPending}>
          Sign in
        </button>
        <p className="muted">
          An administrator makes one with <code>spanfold token create --scope read</code>
        </p>
      </form>
    </main>
  );
}
