import { TimePicker } from "../../components/TimePicker";
import { toRange, type TimeWindow } from "../../lib/timeWindow";
import { PlacePicker } from "./Picker";
import { useScope, WINDOW_PRESETS } from "./scope";

/** `searched` is the window as the server last resolved it. */
export function ScopeControls({ searched }: { searched: TimeWindow | undefined }) {
  const { window, setWindow } = useScope();
  return (
    <>
      <PlacePicker />
      <TimePicker window={window} range={searched && toRange(searched)} presets={WINDOW_PRESETS} onChange={setWindow} />
    </>
  );
}
