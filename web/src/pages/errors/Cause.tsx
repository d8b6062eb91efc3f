import "./Cause.css";

import { useReply } from "../../api/queries";
import { Link } from "../../components/Link";
import { ServiceName } from "../../components/ServiceName";
import type { TimeWindow } from "../../lib/timeWindow";
import { groupHref, titleOf } from "./search";
import type { GroupReply } from "./types";

/** Leads from an event to the group of the error beneath it. */
export function Cause({ fingerprint, window }: { fingerprint: string; window: TimeWindow }) {
  const origin = useReply<GroupReply>(`errors/${fingerprint}`, Object.entries({ ...window })).data;
  return (
    <p className="event-cause">
      <span className="muted">Caused by</span>
      {origin && <ServiceName service={origin.service} />}
      <Link className="link truncate" href={groupHref(fingerprint, [], window)}>
        {origin ? titleOf(origin) : fingerprint}
      </Link>
    </p>
  );
}
