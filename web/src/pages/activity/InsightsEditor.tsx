import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { Dialog } from "../../components/Dialog";
import { Icon } from "../../components/Icon";

interface Props {
  /** It outlasts the dialog. */
  text: string;
  onChange: (text: string) => void;
  starter: string;
  /** Fails if the server refuses the file, which then stays here to be repaired. */
  onApply: (file: string) => Promise<void>;
  onClose: () => void;
}

export function InsightsEditor({ text, onChange, starter, onApply, onClose }: Props) {
  const [beforeReset, setBeforeReset] = useState<string>();
  const chooser = useRef<HTMLInputElement>(null);
  const { mutate, error, isPending } = useMutation({ mutationFn: onApply, onSuccess: onClose });
  const reading = useMutation({ mutationFn: readText, onSuccess: (read) => onChange(read) });
  const failure = reading.error ?? error;
  const canUndo = beforeReset !== undefined && text === starter;
  const reset = () => {
    onChange(canUndo ? beforeReset : starter);
    setBeforeReset(canUndo ? undefined : text);
  };
  return (
    <Dialog title="insights.yml" onClose={onClose}>
      <form
        className="insights-editor"
        data-takes-files
        onDrop={({ dataTransfer: { files } }) => files[0] && reading.mutate(files[0])}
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
          onChange={(event) => onChange(event.target.value)}
        />
        {failure && (
          <p className="failed" role="alert">
            {failure.message}
          </p>
        )}
        <footer>
          <input
            ref={chooser}
            type="file"
            hidden
            onChange={({ target }) => {
              if (target.files?.[0]) reading.mutate(target.files[0]);
              // Or choosing the same file again would be no change.
              target.value = "";
            }}
          />
          <button type="button" className="button" onClick={() => chooser.current?.click()}>
            <Icon name="upload" />
            Open a file
          </button>
          <button type="button" className="button" onClick={reset}>
            {canUndo ? "Undo the reset" : "Reset"}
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

async function readText(file: File): Promise<string> {
  const text = await file.text();
  if (text.includes("\ufffd")) throw new Error(`${file.name} is not UTF-8: save it as UTF-8`);
  return text;
}
