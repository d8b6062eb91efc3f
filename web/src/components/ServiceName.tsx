import "./ServiceName.css";

import { serviceColor } from "../lib/serviceColor";

export function ServiceName({ service }: { service: string }) {
  return (
    <span className="service-name">
      <i className="swatch" style={{ background: serviceColor(service) }} />
      <span className="truncate">{service}</span>
    </span>
  );
}
