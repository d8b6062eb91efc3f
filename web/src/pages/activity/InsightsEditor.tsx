import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { Dialog } from "../../components/Dialog";
import { Icon } from "../../components/Icon";

interface Props {
  file: string;
  starter: string;
  /** Fails if the server refuses the file, which then stays here to be repaired. */
  onApply: (file: string) => Promise<void>;
  onClose: () => void;
}

export function InsightsEditor({ file, starter, onApply, onClose }: Props) {
  const [text, setText] = useState(file);
  const chooser = useRef<HTMLInputElement>(null);
  const { mutate, error, isPending } = useMutation({ mutationFn: onApply, onSuccess: onClose });
  return (
    <Dialog title="insights.yml" onClose={onClose}>
      <form
        className="insights-editor"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(text);
        }}
      >
        <p className="muted">
          Paste or open your <code>.gitlab/insights.yml</code> as it is. This browser remembers it.
        </p>
        <textarea
          className="field mono"
          aria-label="YAML"
          aria-invalid={error !== null}
          spellCheck={false}
          wrap="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {error && (
          <p className="failed" role="alert">
            {error.message}
          </p>
        )}
        <footer>
          <input
            ref={chooser}
            type="file"
            hidden
            onChange={({ target }) => {
              void target.files?.[0]?.text().then(setText);
              // Or choosing the same file again would be no change.
              target.value = "";
            }}
          />
          <button type="button" className="button" onClick={() => chooser.current?.click()}>
            <Icon name="upload" />
            Open a file
          </button>
          <button type="button" className="button" onClick={() => setText(starter)}>
            Reset
          </button>
          <span className="spacer" />
          <button className="button primary" disabled={isPending}>
            Apply
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
