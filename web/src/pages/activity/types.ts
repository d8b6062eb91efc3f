import type { OverWindow, Reply, Schema } from "../../api/types";

export type ActivityMeta = Schema<"ActivityMeta">;
export type Contributions = OverWindow<Reply<"activity/contributions">>;
export type Contributor = Contributions["users"][number];
export type CalendarDay = Reply<"activity/calendar">["days"][number];
export type FeedEvent = Reply<"activity/feed">["events"][number];
export type Dora = OverWindow<Reply<"activity/dora">>;
export type DoraPoint = Dora["points"][number];
export type Insights = Reply<"activity/insights", "post">;
export type InsightsChart = Schema<"Chart">;
export type Interval = Exclude<InsightsChart["group_by"], "all">;
export type DoraMeasure = Exclude<InsightsChart["measure"], "count">;
export type Place = Schema<"Paths">[number];
export type Users = Reply<"activity/users">;
