import { useMay } from "../../api/caller";
import { useReply } from "../../api/queries";
import type { Reply, Schema } from "../../api/types";
import { ChangeButton } from "../../components/ChangeButton";
import { CodeBlock } from "../../components/CodeBlock";
import { DataTable, type Column } from "../../components/DataTable";
import { Loaded } from "../../components/Loaded";
import { Notice } from "../../components/Notice";
import { Timestamp } from "../../components/Timestamp";
import { useNarrow } from "../../hooks/useNarrow";
import { useTitle } from "../../hooks/useTitle";
import { formatBytes } from "../../lib/format";

type MapColumn = Column<Schema<"SourceMap">>;

const COLUMNS: MapColumn[] = [
  { title: "Script", width: "minmax(0, 2fr)", cell: ({ file }) => <span className="truncate mono">{file}</span> },
  { title: "Release", width: "minmax(0, 1fr)", cell: ({ release }) => <span className="truncate">{release}</span> },
  { title: "Debug id", width: "290px", cell: (map) => <span className="truncate mono muted">{map.debug_id}</span> },
  { title: "Size", width: "80px", align: "right", cell: ({ bytes }) => formatBytes(bytes) },
  { title: "Expires", width: "190px", align: "right", cell: ({ expires }) => <Timestamp time={expires} /> },
];

const DELETE: MapColumn = {
  title: "Delete",
  width: "80px",
  align: "right",
  cell: ({ id, file }) => (
    <ChangeButton key={id} method="DELETE" route={`sourcemaps/${id}`} question={`Delete the source map of ${file}?`}>
      Delete
    </ChangeButton>
  ),
};

export function SourceMapsPage() {
  const query = useReply<Reply<"sourcemaps">>("sourcemaps", []);
  const columns = [...COLUMNS.slice(0, useNarrow() ? 2 : undefined), ...(useMay("admin") ? [DELETE] : [])];
  const command = `spanfold sourcemaps upload dist --release 1.0.0 --url ${location.origin}`;
  useTitle("Source maps");
  return (
    <>
      <div className="toolbar">
        <h1 className="caption">Source maps</h1>
        <span className="muted">
          A map applies to the events that arrive after it, and stays for as long as they do.
        </span>
      </div>
      <Loaded subject="the source maps" query={query}>
        {({ sourcemaps }) =>
          sourcemaps.length > 0 ? (
            <DataTable label="Source maps" listId="sourcemaps" columns={columns} rows={sourcemaps} />
          ) : (
            <Notice
              icon="upload"
              title="No source maps yet"
              actions={<CodeBlock label="Upload command" text={command} />}
            >
              Upload them with each build, by this command, sentry-cli or Sentry's plugin for your bundler.
            </Notice>
          )
        }
      </Loaded>
    </>
  );
}
