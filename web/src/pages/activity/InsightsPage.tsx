import "./InsightsPage.css";

import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { queryClient } from "../../api/cache";
import { request } from "../../api/client";
import { Notice } from "../../components/Notice";
import { QueryMeta } from "../../components/QueryMeta";
import { Segmented } from "../../components/Segmented";
import type { Params } from "../../lib/params";
import { setParams, useParam } from "../../state/location";
import { recall, remember } from "../../state/storage";
import { Frame } from "./Frame";
import { InsightsFigure, Warnings } from "./InsightsFigure";
import { InsightsEditor } from "./InsightsEditor";
import { PlacePicker } from "./Picker";
import { useNamedParams, useZoneName } from "./scope";
import starterFile from "./starter.yml?raw";
import type { Insights } from "./types";

export function InsightsPage() {
  const params: Params = [...useNamedParams("group", "project", "viewer"), ["tz", useZoneName()]];
  // A file is too long for a URL, so the browser keeps it.
  const [file, setFile] = useState(() => recall("insights") || starterFile);
  const [draft, setDraft] = useState(file);
  const [editing, setEditing] = useState(false);
  const query = useQuery({ ...insightsQuery(params, file), placeholderData: keepPreviousData });

  const editButton = (
    <button type="button" className="button" onClick={() => setEditing(true)}>
      Edit insights.yml
    </button>
  );
  const controls = (
    <>
      <PlacePicker />
      {editButton}
    </>
  );
  return (
    <>
      <Frame view="Insights" query={query} controls={controls}>
        {(reply) => <Reports reply={reply} busy={query.isPlaceholderData} />}
      </Frame>
      {editing && (
        <InsightsEditor
          text={draft}
          onChange={setDraft}
          starter={starterFile}
          onApply={async (edited) => {
            await queryClient.fetchQuery(insightsQuery(params, edited));
            remember("insights", edited === starterFile ? "" : edited);
            setFile(edited);
          }}
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}

function insightsQuery(params: Params, file: string) {
  return queryOptions({
    queryKey: ["insights", params, file],
    queryFn: ({ signal }) => request<Insights>("activity/insights", { method: "POST", params, body: file, signal }),
  });
}

function Reports({ reply: { reports, warnings, meta }, busy }: { reply: Insights; busy: boolean }) {
  const chosen = useParam("report");
  const report = reports.find(({ key }) => key === chosen) ?? reports[0];
  if (!report) {
    return (
      <Notice icon="search" title="The file has no reports">
        A key that begins with a dot is only a template. Edit the file to add a report.
      </Notice>
    );
  }
  const ofCharts = new Set(
    reports.flatMap(({ charts }) => charts.flatMap((chart) => chart.warnings.map(({ message }) => message))),
  );
  return (
    <>
      <div className="toolbar activity-heading insights-reports">
        <Segmented
          label="Report"
          options={Object.fromEntries(reports.map(({ key, title }) => [key, title]))}
          value={report.key}
          onChange={(key) => setParams({ report: key })}
        />
        <span className="spacer" />
        <QueryMeta meta={meta} />
      </div>
      <Warnings warnings={warnings.filter(({ message }) => !ofCharts.has(message))} />
      <div key={report.key} className="activity-charts" aria-busy={busy}>
        {report.charts.map((chart, index) => (
          <InsightsFigure key={index} chart={chart} />
        ))}
      </div>
    </>
  );
}
