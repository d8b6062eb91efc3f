import "./Frame.css";

import type { ReactNode } from "react";
import { useMay } from "../../api/caller";
import { Link } from "../../components/Link";
import { useTitle } from "../../hooks/useTitle";
import { href } from "../../state/location";

const VIEWS = { Usage: "/usage", Pins: "/pins", Tokens: "/tokens", Audit: "/audit" };
const OPEN_TO_ALL = 2;

/** What every page of the Team tab has above its content. */
export function Frame({
  view,
  controls,
  children,
}: {
  view: keyof typeof VIEWS;
  controls?: ReactNode;
  children: ReactNode;
}) {
  const views = Object.entries(VIEWS).slice(0, useMay("admin") ? undefined : OPEN_TO_ALL);
  useTitle(view);
  return (
    <>
      <h1 className="visually-hidden">{view}</h1>
      <div className="toolbar team-toolbar">
        <nav className="segmented" aria-label="Team">
          {views.map(([name, path]) => (
            <Link key={name} href={href(path)} aria-current={name === view ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        {controls}
      </div>
      {children}
    </>
  );
}
