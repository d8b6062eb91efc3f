import { Timestamp } from "../../components/Timestamp";
import { formatCount } from "../../lib/format";
import type { Refusal } from "./types";

/** Telemetry that the server turned away, newest first. */
export function Refusals({ refusals }: { refusals: Refusal[] }) {
  return (
    <section className="status-table status-refusals" aria-label="Refused telemetry" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {["Refused telemetry", "Status", "Tenant", "Times", "Latest"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {refusals.map(({ time, tenant, route, status, reason, fix, count }) => (
            <tr key={JSON.stringify([tenant, route, status, reason])}>
              <td>
                {route && <span className="mono">{route}: </span>}
                {reason}
                <div className="muted">{fix}</div>
              </td>
              <td className="failed">{status}</td>
              <td>{tenant ?? <span className="muted">unknown</span>}</td>
              <td>{formatCount(count)}</td>
              <td>
                <Timestamp time={time} precision="second" />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
