import "./Section.css";

import type { ReactNode } from "react";
import { Icon } from "./Icon";

interface Props {
  title: string;
  /** Shown beside the title: a count, say. */
  note?: ReactNode;
  children: ReactNode;
}

/** A titled block of a sidebar or panel, which folds. */
export function Section({ title, note, children }: Props) {
  return (
    <details className="section" aria-label={title} open>
      <summary>
        <Icon name="right" size={11} />
        <span className="caption">{title}</span>
        {note}
      </summary>
      {children}
    </details>
  );
}
