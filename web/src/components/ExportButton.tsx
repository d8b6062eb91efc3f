import { useMutation } from "@tanstack/react-query";
import { toCsv, type Cell } from "../lib/csv";
import { Icon } from "./Icon";

interface Props {
  /** What is exported: "contributions". It also names the file. */
  subject: string;
  table: () => Cell[][] | Promise<Cell[][]>;
}

/** Saves a table as CSV. */
export function ExportButton({ subject, table }: Props) {
  const { mutate, isPending, error } = useMutation({ mutationFn: async () => save(subject, toCsv(await table())) });
  return (
    <>
      {error && (
        <span className="failed truncate" role="alert">
          {error.message}
        </span>
      )}
      <button
        type="button"
        className="button small"
        aria-label={`Export ${subject} as CSV`}
        disabled={isPending}
        onClick={() => mutate()}
      >
        <Icon name="download" size={12} />
        CSV
      </button>
    </>
  );
}

function save(subject: string, csv: string): void {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  const download = `${subject.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`;
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
}
