import "./CodeBlock.css";

import { CopyButton } from "./CopyButton";

/** Text whose lines matter: a stack, or commands. */
export function CodeBlock({ label, text }: { label: string; text: string }) {
  return (
    <div className="code-block">
      <pre role="group" aria-label={label} tabIndex={0}>
        {text}
      </pre>
      <CopyButton text={text} label={`Copy the ${label.toLowerCase()}`} />
    </div>
  );
}
