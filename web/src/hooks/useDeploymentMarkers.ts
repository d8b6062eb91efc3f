import { useReply } from "../api/queries";
import type { Deployment } from "../api/types";
import type { Marker } from "../components/TimeChart";
import { plural } from "../lib/format";
import { parseTime } from "../lib/time";
import type { TimeWindow } from "../lib/timeWindow";

/** More than these would hide the chart that they stand on. */
const MAX_MARKERS = 40;

export interface DeploymentMarkers {
  markers: Marker[];
  /** A sentence for beneath the chart; empty without deployments. */
  note: string;
}

/** Production deployments of the projects that are named as these services are. A chart stands without them, so a failure gives none. */
export function useDeploymentMarkers(services: string[], window: TimeWindow): DeploymentMarkers {
  const { data } = useReply<{ deployments: Deployment[]; next_cursor: string | null }>(
    "activity/deployments",
    [
      ...[...services].sort().map((service) => ["service", service] as const),
      ...Object.entries({ ...window, limit: String(MAX_MARKERS) }),
    ],
    services.length > 0,
  );
  if (!data?.deployments.length || services.length === 0) return { markers: [], note: "" };
  if (data.next_cursor) return { markers: [], note: `Over ${MAX_MARKERS} deployments: narrow the search to see them.` };
  const markers = data.deployments.map(({ time, project, ref, sha }) => ({
    time: parseTime(time),
    label: `Deployed ${project} ${ref} ${sha.slice(0, 8)}`.trim(),
  }));
  return { markers, note: `▼ marks ${plural(markers.length, "deployment")} to production.` };
}
