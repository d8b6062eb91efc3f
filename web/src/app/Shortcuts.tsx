import "./Shortcuts.css";

import { Dialog } from "../components/Dialog";

const SHORTCUTS: Record<string, [keys: string, action: string][]> = {
  Everywhere: [
    ["/", "Search"],
    ["j k", "Next or previous row"],
    ["Enter", "Open the row"],
    ["Esc", "Close, or leave a field"],
    ["?", "This list"],
  ],
  "In a trace": [
    ["↓ ↑", "Next or previous span"],
    ["← →", "Fold or unfold"],
    ["n N", "Next or previous match"],
    ["e", "Next error"],
    ["z", "Zoom to the span"],
    ["+ - 0", "Zoom in, out or to the whole"],
    ["[ ]", "Pan"],
  ],
};

export function Shortcuts({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="shortcuts">
        {Object.entries(SHORTCUTS).map(([place, shortcuts]) => (
          <section key={place}>
            <h3 className="caption">{place}</h3>
            <dl>
              {shortcuts.map(([keys, action]) => (
                <div key={keys}>
                  <dt>{action}</dt>
                  <dd>
                    {keys.split(" ").map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
