import type { Meta } from "../api/types";

/** Says so while an upgrade keeps some days out of an answer. */
export function Unconverted({ meta }: { meta: Meta | undefined }) {
  const last = meta?.unconverted_days?.at(-1);
  if (!last) return null;
  return (
    <p className="inline-failure warning" role="status">
      Spans up to {last} are missing here. They are being converted since the upgrade, newest first.
    </p>
  );
}
