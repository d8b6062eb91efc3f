import type { ComponentType } from "react";
import { ContributionsPage } from "../pages/activity/ContributionsPage";
import { DoraPage } from "../pages/activity/DoraPage";
import { InsightsPage } from "../pages/activity/InsightsPage";
import { PeoplePage } from "../pages/activity/PeoplePage";
import { AlertsPage } from "../pages/alerts/AlertsPage";
import { RulePage } from "../pages/alerts/RulePage";
import { ErrorsPage } from "../pages/errors/ErrorsPage";
import { GroupPage } from "../pages/errors/GroupPage";
import { SourceMapsPage } from "../pages/errors/SourceMapsPage";
import { ExplorerPage } from "../pages/explorer/ExplorerPage";
import { ServicePage } from "../pages/services/ServicePage";
import { ServicesPage } from "../pages/services/ServicesPage";
import { StatusPage } from "../pages/status/StatusPage";
import { AuditPage } from "../pages/team/AuditPage";
import { PinsPage } from "../pages/team/PinsPage";
import { TokensPage } from "../pages/team/TokensPage";
import { UsagePage } from "../pages/team/UsagePage";
import { TracePage } from "../pages/trace/TracePage";

export interface Page {
  /** A last segment of `:id` matches any, which the component gets as `id`. */
  path: string;
  /** The tab in the header that it belongs to. The first page of each tab is where the tab leads. */
  tab: string;
  component: ComponentType<{ id: string }>;
  /** Its tab is hidden from a reader whose token is for one tenant. */
  spansTenants?: true;
}

/** A new page is a folder in ../pages and a line here. */
export const PAGES: Page[] = [
  { path: "/", tab: "Traces", component: ExplorerPage },
  { path: "/trace/:id", tab: "Traces", component: TracePage },
  { path: "/services", tab: "Services", component: ServicesPage },
  { path: "/service", tab: "Services", component: ServicePage },
  { path: "/errors", tab: "Errors", component: ErrorsPage },
  { path: "/errors/:id", tab: "Errors", component: GroupPage },
  { path: "/sourcemaps", tab: "Errors", component: SourceMapsPage },
  { path: "/alerts", tab: "Alerts", component: AlertsPage },
  { path: "/alerts/rule", tab: "Alerts", component: RulePage },
  { path: "/activity", tab: "Activity", component: ContributionsPage },
  { path: "/activity/people", tab: "Activity", component: PeoplePage },
  { path: "/activity/dora", tab: "Activity", component: DoraPage },
  { path: "/activity/insights", tab: "Activity", component: InsightsPage },
  { path: "/usage", tab: "Team", component: UsagePage },
  { path: "/pins", tab: "Team", component: PinsPage },
  { path: "/tokens", tab: "Team", component: TokensPage },
  { path: "/audit", tab: "Team", component: AuditPage },
  { path: "/status", tab: "Status", component: StatusPage, spansTenants: true },
];

export function findPage(pathname: string): { page: Page; id: string } | undefined {
  const path = pathname.replace(/(.)\/$/, "$1");
  const id = path.slice(path.lastIndexOf("/") + 1);
  const page = PAGES.find((candidate) => candidate.path.replace(":id", () => id) === path);
  return page && { page, id };
}
