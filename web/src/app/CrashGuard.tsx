import { Component, type ReactNode } from "react";
import { Failure } from "../components/Notice";

/** Keeps a fault in one page from blanking the window. React offers this to classes only. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? (
      <Failure subject="this page" error={error} onRetry={() => location.reload()} />
    ) : (
      this.props.children
    );
  }
}
