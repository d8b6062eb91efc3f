import { useMay } from "../../api/caller";
import { useReply } from "../../api/queries";
import type { Reply } from "../../api/types";
import { ChangeButton } from "../../components/ChangeButton";

export function PinButton({ traceId }: { traceId: string }) {
  const isPinned = useReply<Reply<"pins">>("pins", [["trace_id", traceId]]).data?.pins.length === 1;
  const route = `traces/${traceId}/pin`;
  if (!useMay("member")) return isPinned && <span className="badge">Pinned</span>;
  return isPinned ? (
    <ChangeButton method="DELETE" route={route} question="Unpin it? If it is past the retention, it goes at once.">
      Unpin
    </ChangeButton>
  ) : (
    <ChangeButton method="PUT" route={route}>
      Pin
    </ChangeButton>
  );
}
