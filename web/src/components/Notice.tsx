import "./Notice.css";

import type { ReactNode } from "react";
import { ApiError } from "../api/client";
import { Icon, type IconName } from "./Icon";

interface NoticeProps {
  icon: IconName;
  title: string;
  /** What happened, and what to do next. */
  children: ReactNode;
  actions?: ReactNode;
  role?: "status" | "alert";
}

/** Stands where a result would be, when there is none. */
export function Notice({ icon, title, children, actions, role = "status" }: NoticeProps) {
  return (
    <div className="notice" role={role}>
      <span className="notice-icon">
        <Icon name={icon} size={22} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="notice-actions">{actions}</div>}
    </div>
  );
}

interface FailureProps {
  /** What failed to load: "the traces". */
  subject: string;
  error: Error;
  onRetry: () => void;
  /** Ways out of a request that the server refuses. */
  actions?: ReactNode;
}

export function Failure({ subject, error, onRetry, actions }: FailureProps) {
  const refused = error instanceof ApiError && !error.retryable;
  const retry = (
    <button type="button" className="button" onClick={() => onRetry()}>
      Try again
    </button>
  );
  return (
    <Notice role="alert" icon="alert" title={`Couldn't load ${subject}`} actions={(refused && actions) || retry}>
      {error.message}
    </Notice>
  );
}

/** The same in one line, for a small area or beside results that still stand. */
export function InlineFailure({ subject, error, onRetry }: { subject: string; error: Error; onRetry?: () => void }) {
  return (
    <p className="inline-failure" role="alert">
      Couldn't load {subject}. {error.message}{" "}
      {onRetry && (
        <button type="button" onClick={() => onRetry()}>
          Try again
        </button>
      )}
    </p>
  );
}
